import type { VNode } from "preact";
import { splitAtHidden } from "../text/hidden.ts";

/** Text with every hidden character named in its place. */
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
