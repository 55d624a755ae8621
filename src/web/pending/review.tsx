import type { VNode } from "preact";
import { useLink, useScreen } from "../state/parts.ts";
import { IconButton } from "../ui/button.tsx";
import { KeyedButton } from "./keyed-button.tsx";
import type { PendingProps } from "./props.ts";

/** A pending review's item, which opens the card where the verdict is given. */
export function ReviewItem({ item, answer, inAgentRow }: PendingProps<"review">): VNode {
  const link = useLink();
  const screen = useScreen();
  const { id, source, payload } = item;
  return (
    <article class="notice question" data-inline={inAgentRow || undefined} aria-label={`Review for ${source}`}>
      <header>
        <span class="source">{inAgentRow ? "Asks you" : source}</span>
        <IconButton icon="close" label="Dismiss the review" onClick={() => answer(null)} />
      </header>
      <div class="asked">
        <p>Please review: {payload.title}</p>
        <div class="choices" data-opens>
          <KeyedButton press="1" disabled={false} onClick={() => screen.showOpened(link.call("review.show", { id }))}>
            Review
          </KeyedButton>
        </div>
      </div>
    </article>
  );
}
