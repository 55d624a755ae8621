import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { LineSpan } from "../../comments/anchor.ts";
import type { Comment, Standing } from "../../comments/comment.ts";
import type { SentThread } from "../../comments/threads.ts";
import { useToasts } from "../state/parts.ts";
import { CommentComposer, newComment } from "./composer.tsx";
import type { Review } from "./state.ts";
import "./thread.css";

interface Props {
  review: Review;
  comment: Comment;
  /** The comment's place in words, such as `spanLabel` gives. */
  label?: string;
  /** Whether the comment's text is gone. Such a comment quotes its lines. */
  outdated?: boolean;
  /** Whether to quote the comment's lines, because they are not shown beside it. */
  quoted?: boolean;
  /** Replaces the built-in editing, for a view that has its own composer. */
  edit?(): void;
}

export function spanLabel(span: LineSpan | undefined, side: Comment["side"] = "new"): string {
  if (!span) return "Whole file";
  const { line, endLine } = span;
  return `${side === "old" ? "Old line" : "Line"}${line === endLine ? ` ${line}` : `s ${line}–${endLine}`}`;
}

/** Shows an unsent comment, or a sent one with its replies. */
export function Thread(props: Props): VNode {
  const thread = props.review.threadOf(props.comment);
  return thread ? <Sent {...props} thread={thread} /> : <Unsent {...props} />;
}

function Unsent({ review, comment, label, outdated, quoted, edit }: Props): VNode {
  const [editing, setEditing] = useState(false);
  const fault = useComputed(() => review.faultOf(comment.id)).value;
  if (editing)
    return <CommentComposer review={review} comment={comment} label={label} close={() => setEditing(false)} />;
  return (
    <article class="comment" aria-label="Comment" data-comment={comment.id}>
      <header>
        <span class="where">{label}</span>
        <span class="badge">Unsent</span>
        {outdated && <span class="badge warning">Outdated</span>}
        <button type="button" class="plain" onClick={edit ?? (() => setEditing(true))}>
          Edit
        </button>
        <button type="button" class="plain" onClick={() => review.remove(comment.id)}>
          Delete
        </button>
      </header>
      <Quote comment={comment} withLines={outdated || quoted} />
      <Words comment={comment} />
      {fault && <p role="alert">Not kept: {fault}</p>}
    </article>
  );
}

function Sent({ review, thread, label, outdated, quoted }: Props & { thread: SentThread }): VNode {
  const { attempt } = useToasts();
  const { id, comment, entries } = thread;
  const [writing, setWriting] = useState<Comment>();
  const reply = useComputed(() => review.unsent.value.find(({ replyTo }) => replyTo === id)).value;
  const { resolved, underWay } = review.history.value;
  const [last, isResolved] = [entries.at(-1), resolved.includes(id)];
  function sendAgain(): void {
    const { side, anchor, origin } = comment;
    const again = { ...newComment({ path: review.pathOf(comment), side, anchor, origin }), replyTo: id };
    review.put(again);
    setWriting(again);
  }
  return (
    <article class="comment earlier" aria-label="Sent comment" data-comment={comment.id}>
      <header>
        <span class="where">{label}</span>
        <span class="badge" title={last?.round.delivery.to}>
          {last && underWay.includes(last.round.id) ? "Not delivered yet" : `Sent in round ${last?.number}`}
        </span>
        <StandingBadge comment={comment} standing={review.standings.value.get(id)} />
        {!reply && !isResolved && (
          <button type="button" class="plain" onClick={sendAgain}>
            Send again
          </button>
        )}
        {!reply && (
          <button type="button" class="plain" onClick={() => attempt(review.resolve([id], !isResolved))}>
            {isResolved ? "Reopen" : "Resolve"}
          </button>
        )}
      </header>
      <Quote comment={comment} withLines={outdated || quoted} />
      {entries.map((entry) => (
        <Words key={entry.round.id} comment={entry.comment} />
      ))}
      {writing ? (
        <CommentComposer review={review} comment={writing} isNew close={() => setWriting(undefined)} />
      ) : (
        reply && !isResolved && <Unsent review={review} comment={reply} label="Goes with the next round" />
      )}
    </article>
  );
}

export function StandingBadge({ comment, standing }: { comment: Comment; standing?: Standing }): VNode | null {
  if (standing?.isUnchanged === undefined) return null;
  const { isUnchanged, line } = standing;
  const wasRemoved = comment.side === "old" && (isUnchanged ? line === undefined : line !== undefined);
  const [same, other] = wasRemoved
    ? ["Still removed", "Back in the file"]
    : comment.anchor
      ? ["Lines unchanged", "Lines changed"]
      : ["File unchanged", "File changed"];
  return <span class={isUnchanged ? "badge warning" : "badge"}>{isUnchanged ? same : other}</span>;
}

function Quote({
  comment: { anchor, suggestion },
  withLines,
}: {
  comment: Comment;
  withLines?: boolean;
}): VNode | null {
  const quote = anchor?.quote ?? (withLines && suggestion === undefined ? anchor?.lines.join("\n") : undefined);
  return quote ? <blockquote class={anchor?.quote ? undefined : "source"}>{quote}</blockquote> : null;
}

function Words({ comment: { anchor, text, suggestion } }: { comment: Comment }): VNode {
  return (
    <>
      {text && <p dir="auto">{text}</p>}
      {suggestion !== undefined && (
        <figure aria-label="Suggested replacement">
          {anchor?.lines.map((line, at) => (
            <del key={at}>{line}</del>
          ))}
          {suggestion !== "" && suggestion.split("\n").map((line, at) => <ins key={at}>{line}</ins>)}
        </figure>
      )}
    </>
  );
}
