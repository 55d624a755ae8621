import type { VNode } from "preact";
import "./printed.css";

/** Text with its spaces and its lines as they were printed. Unless it `wraps`, its columns stay aligned. */
export function Printed({ text, wraps }: { text: string; wraps?: boolean }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari lets keys scroll only what can take the focus.
    <pre class="printed" data-wraps={wraps || undefined} tabIndex={0}>
      {text}
    </pre>
  );
}
