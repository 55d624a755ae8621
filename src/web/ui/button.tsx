import type { ComponentProps, VNode } from "preact";
import { Icon, type IconName } from "./icon.tsx";
import "./button.css";

type ElementProps = Omit<ComponentProps<"button">, "class" | "icon"> & { class?: string };

/** A button with words on it. The `primary` one of a group is what the person most likely wants. */
export function Button({ primary, class: own, ...rest }: ElementProps & { primary?: boolean }): VNode {
  return <button type="button" class={["button", primary && "primary", own].filter(Boolean).join(" ")} {...rest} />;
}

/** A button that shows only an icon, with any children over it. `label` is its name and its tooltip. */
export function IconButton({
  icon,
  label,
  children,
  ...rest
}: ElementProps & { icon: IconName; label: string }): VNode {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
      {children}
    </button>
  );
}
