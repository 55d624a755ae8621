import type { ComponentChildren, VNode } from "preact";
import { Button } from "../ui/button.tsx";

interface Props {
  /** The key that presses the button while its item has the focus in the home view. */
  press: string;
  /** A second key, which the button does not show. */
  otherKey?: string;
  primary?: boolean;
  label?: string;
  disabled: boolean;
  onClick(): void;
  children: ComponentChildren;
}

export function KeyedButton({ press, otherKey, label, children, ...rest }: Props): VNode {
  const key = press.length === 1 ? press : undefined;
  return (
    <Button aria-label={label} data-key={key} data-other-key={otherKey} {...rest}>
      {children}
    </Button>
  );
}
