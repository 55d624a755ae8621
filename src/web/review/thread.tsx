import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { LineSpan } from "../../comments/anchor.ts";
import type { Comment } from "../../comments/comment.ts";
import { useDrafts, useToasts } from "../state/parts.ts";
import { CommentComposer, draftKeyOf } from "./composer.tsx";
import type { Review } from "./state.ts";
import "./thread.css";

interface Props {
  review: Review;
  comment: Comment;
  /** The comment's place in words, such as `spanLabel` gives. */
  label?: string;
  /** Whether the comment's text is gone. Such a comment has a badge, and quotes its lines. */
  outdated?: boolean;
  /** Whether to quote the comment's lines, because they are not shown beside it. */
  quoted?: boolean;
  /** Whether the comment was sent in the last round, and so cannot be changed. */
  earlier?: boolean;
  /** Replaces the built-in editing, for a view that has its own composer. */
  edit?(): void;
}

export function spanLabel(span: LineSpan | undefined, side: Comment["side"] = "new"): string {
  if (!span) return "Whole file";
  const { line, endLine } = span;
  return `${side === "old" ? "Old line" : "Line"}${line === endLine ? ` ${line}` : `s ${line}–${endLine}`}`;
}

/** Shows one comment. */
export function Thread({ review, comment, label, outdated, quoted, earlier, edit }: Props): VNode {
  const drafts = useDrafts();
  const { attempt } = useToasts();
  // If the comment has a draft, editing resumes when the thread is remounted, as it is when its lines move.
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
