import type { VNode } from "preact";
import { printable, shorten } from "../../protocol/text.ts";
import { useToasts } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { ClickRequest } from "./click-request.tsx";
import type { PendingProps } from "./props.ts";
import { useAttachment } from "./use-attachment.ts";

const PREVIEW_LENGTH = 400;

export function CopyItem({ item: { id, source }, answer }: PendingProps<"copy">): VNode {
  const { attempt } = useToasts();
  const text = useAttachment(id);
  const copy = (): void => attempt(navigator.clipboard.writeText(text ?? "").then(() => answer(true)));
  const agree = (
    <Button primary disabled={text === undefined} onClick={copy}>
      Copy
    </Button>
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
