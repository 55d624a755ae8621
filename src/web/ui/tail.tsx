import type { VNode } from "preact";
import "./tail.css";

/** Shows a name that loses its start if it does not fit, since paths, branches and hosts differ most at their ends. */
export function Tail({ text, class: name = "" }: { text: string; class?: string }): VNode {
  return (
    <span class={`tail ${name}`}>
      <bdi dir="ltr">{text}</bdi>
    </span>
  );
}
