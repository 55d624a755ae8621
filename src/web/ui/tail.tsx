import type { ComponentProps, VNode } from "preact";
import "./tail.css";

/** Shows a name that loses its start if it does not fit, since paths, branches and hosts differ most at their ends. */
export function Tail({ class: name = "", children, ...rest }: ComponentProps<"span">): VNode {
  return (
    <span class={`tail ${name}`} {...rest}>
      <bdi dir="ltr">{children}</bdi>
    </span>
  );
}
