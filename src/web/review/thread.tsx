import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { LineSpan } from "../../comments/anchor.ts";
import type { Comment } from "../../comments/comment.ts";
import { useDrafts, useToasts } from "../state/parts.ts";
import { CommentComposer, draftKeyOf } from "./composer.tsx";
import type { Review } from "./state.ts";

interface Props {
  review: Review;
  comment: Comment;
  /** Where it is, in words, such as `spanLabel` gives. */
  label?: string;
  /** Its text is gone. It is marked so, and quotes its lines. */
  outdated?: boolean;
  /** It quotes its lines, since they are not beside it. */
  quoted?: boolean;
  /** It was sent in the last round, and cannot be changed. */
  earlier?: boolean;
  /** For a view that has a composer of its own to edit it in. */
  edit?(): void;
}

export function spanLabel(span: LineSpan | undefined, side: Comment["side"] = "new"): string {
  if (!span) return "Whole file";
  const { line, endLine } = span;
  return `${side === "old" ? "Old line" : "Line"}${line === endLine ? ` ${line}` : `s ${line}–${endLine}`}`;
}

/** One comment. */
export function Thread({ review, comment, label, outdated, quoted, earlier, edit }: Props): VNode {
  const drafts = useDrafts();
  const { attempt } = useToasts();
  // An edit goes on when the comment is drawn anew, as it is when its lines move.
  const [editing, setEditing] = useState(
    () => !earlier && !edit && drafts.listed.peek().some(({ key }) => key.startsWith(draftKeyOf(review, comment))),
  );
  if (editing)
    return <CommentComposer review={review} comment={comment} label={label} close={() => setEditing(false)} />;

  const { id, anchor, text, suggestion } = comment;
  const lines = anchor?.lines.join("\n");
  const quote = anchor?.quote ?? ((outdated || quoted) && suggestion === undefined ? lines : undefined);
  return (
    <article class={earlier ? "comment earlier" : "comment"} aria-label={earlier ? "Earlier comment" : "Comment"}>
      <header>
        <span class="where">{label}</span>
        {earlier && <span class="badge">Last round</span>}
        {outdated && <span class="badge outdated">Outdated</span>}
        {!earlier && (
          <>
            <button type="button" class="plain" onClick={edit ?? (() => setEditing(true))}>
              Edit
            </button>
            <button type="button" class="plain" onClick={() => attempt(review.remove(id))}>
              Delete
            </button>
          </>
        )}
      </header>
      {quote && <blockquote class={anchor?.quote ? undefined : "source"}>{quote}</blockquote>}
      {text && <p dir="auto">{text}</p>}
      {suggestion !== undefined && (
        <figure aria-label="Suggested replacement">
          {anchor?.lines.map((line, at) => (
            <del key={at}>{line}</del>
          ))}
          {suggestion !== "" && suggestion.split("\n").map((line, at) => <ins key={at}>{line}</ins>)}
        </figure>
      )}
    </article>
  );
}
