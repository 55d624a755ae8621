import type { VNode } from "preact";
import { splitAtHidden } from "../text/hidden.ts";
import "./revealed.css";

/** Shows text with each hidden character replaced by its name. */
export function Revealed({ text }: { text: string }): VNode {
  return (
    <>
      {splitAtHidden(text).map((part, at) =>
        at % 2 === 1 ? (
          <mark key={at} class="hidden-character">
            {part}
          </mark>
        ) : (
          part
        ),
      )}
    </>
  );
}
