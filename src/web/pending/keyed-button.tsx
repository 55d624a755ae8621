import type { ComponentChildren, VNode } from "preact";
import { Button } from "../ui/button.tsx";

interface Props {
  /** The key that presses the button while its item has the focus in the home view. */
  press: string;
  primary?: boolean;
  label?: string;
  disabled: boolean;
  onClick(): void;
  children: ComponentChildren;
}

export function KeyedButton({ press, label, children, ...rest }: Props): VNode {
  const key = press.length === 1 ? press : undefined;
  return (
    <Button aria-label={label} data-key={key} {...rest}>
      {children}
    </Button>
  );
}
