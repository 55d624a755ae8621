import type { ComponentChildren, VNode } from "preact";

interface Props {
  /** The key that presses it while its item has the focus in the home view. */
  press: string;
  primary?: boolean;
  label?: string;
  disabled: boolean;
  onClick(): void;
  children: ComponentChildren;
}

export function KeyedButton({ press, primary, label, children, ...rest }: Props): VNode {
  const key = press.length === 1 ? press : undefined;
  return (
    <button type="button" class={primary ? "button primary" : "button"} aria-label={label} data-key={key} {...rest}>
      {children}
    </button>
  );
}
