import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { printable, shorten } from "../../rpc/wording.ts";
import { usePage } from "../state/page.ts";
import { ClickRequest } from "./click-request.tsx";
import type { PendingProps } from "./props.ts";

const PREVIEW_LENGTH = 400;

export function CopyItem({ item: { id, source }, answer }: PendingProps<"copy">): VNode {
  const { link, attempt } = usePage();
  // Fetched ahead, because a browser lets a page write the clipboard only in the moment of a click.
  const [text, setText] = useState<string>();
  useEffect(
    () =>
      link.whileOpen(async (signal) => {
        const pieces = await Array.fromAsync(link.stream("pending.attachment", { id }, signal));
        if (!signal.aborted) setText(pieces.join(""));
      }),
    [link, id],
  );
  const copy = (): void => attempt(navigator.clipboard.writeText(text ?? "").then(() => answer(true)));
  const agree = (
    <button type="button" class="button primary" disabled={text === undefined} onClick={copy}>
      Copy
    </button>
  );
  return (
    <ClickRequest title="Text for your clipboard" source={source} agree={agree} cancel={() => answer(null)}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it */}
      <pre class="detail" tabIndex={0}>
        {printable(shorten(text ?? "", PREVIEW_LENGTH).replaceAll("\r\n", "\n"))}
      </pre>
    </ClickRequest>
  );
}
