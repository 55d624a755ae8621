import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Comment } from "../../comments/comment.ts";
import type { SentThread } from "../../comments/threads.ts";
import { counted } from "../../text/count.ts";
import { useToasts } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { nameIn } from "./names.ts";
import type { Review } from "./state.ts";
import { StandingBadge, spanLabel, Thread } from "./thread.tsx";
import "./open-comments.css";

interface Props {
  review: Review;
  /** Whether the view draws the comment beside its lines. Any other is drawn here in full. */
  isDrawn(comment: Comment): boolean;
  go(comment: Comment, line?: number): void;
}

/** Lists the sent comments until they are resolved. Those whose lines have not changed come first. */
export function OpenComments({ review, isDrawn, go }: Props): VNode | null {
  const { attempt } = useToasts();
  const [threads, open, standings] = [review.threads.value, review.open.value, review.standings.value];
  const [chosen, choose] = useState<boolean>();
  const [withResolved, showResolved] = useState(false);
  if (threads.length === 0) return null;
  const { true: unchanged = [], false: others = [] } = Object.groupBy(
    open,
    ({ id }) => `${standings.get(id)?.isUnchanged === true}` as const,
  );
  const resolved = threads.length - open.length;
  const isOpen = chosen ?? (review.status.value.waiting !== undefined && open.length > 0);

  function draw({ id, comment, entries }: SentThread, isListed: boolean): VNode {
    const standing = standings.get(id);
    const { line, endLine } = standing ?? {};
    const place = line && endLine ? spanLabel({ line, endLine }) : spanLabel(comment.anchor, comment.side);
    const label = `${nameIn(review.scope, review.pathOf(comment))} · ${place}`;
    if (!isListed) return <Thread key={id} review={review} comment={comment} label={label} quoted />;
    return (
      <button key={id} type="button" class="open-comment" onClick={() => go(comment, line)}>
        <span class="where">{label}</span>
        <span class="said">{entries[0]?.comment.text}</span>
        <StandingBadge comment={comment} standing={standing} />
      </button>
    );
  }

  return (
    <details class="open-comments" open={isOpen}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is interactive */}
      <summary
        onClick={(event) => {
          event.preventDefault();
          choose(!isOpen);
        }}
      >
        {counted(open.length, "open comment")}
        {unchanged.length > 0 && <strong>, {unchanged.length} with no change</strong>}
        {resolved > 0 && ` · ${resolved} resolved`}
      </summary>
      {isOpen && (
        <>
          {[...unchanged, ...others].map((thread) => draw(thread, isDrawn(thread.comment)))}
          <footer>
            {others.length > 1 && (
              <Button
                onClick={() =>
                  attempt(
                    review.resolve(
                      others.map(({ id }) => id),
                      true,
                    ),
                  )
                }
              >
                Resolve {unchanged.length > 0 ? `the other ${others.length}` : "all"}
              </Button>
            )}
            {resolved > 0 && (
              <Button aria-pressed={withResolved} onClick={() => showResolved(!withResolved)}>
                Show resolved
              </Button>
            )}
          </footer>
          {withResolved && [...new Set(threads).difference(new Set(open))].map((thread) => draw(thread, false))}
        </>
      )}
    </details>
  );
}
