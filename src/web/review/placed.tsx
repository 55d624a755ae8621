import { type ComponentChildren, createPortal, Fragment, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type LineSpan, locate, splitLines } from "../../comments/anchor.ts";
import type { Comment } from "../../comments/comment.ts";
import type { Slots } from "./slots.ts";
import type { Review } from "./state.ts";
import { spanLabel, Thread } from "./thread.tsx";
import "./placed.css";

export interface PlacedComment {
  comment: Comment;
  /** The lines where the comment's text is now. */
  span?: LineSpan;
  /** Whether the comment has been sent. */
  earlier: boolean;
}

/** Places a path's unsent and open comments. `text` is called only if it is needed. */
export function usePlaced(
  review: Review,
  path: string,
  text: () => string,
  version: readonly unknown[],
): PlacedComment[] {
  const [comments, sent] = [review.comments.value, review.earlier.value];
  return useMemo(() => {
    const own = [...sent, ...comments].filter((comment) => comment.path === path);
    const lines = splitLines(own.some(({ anchor }) => anchor) ? text() : "");
    const current = new Set(comments);
    return own
      .map((comment) => ({
        comment,
        span: comment.anchor && locate(comment.anchor, lines),
        earlier: !current.has(comment),
      }))
      .sort((a, b) => (a.span?.line ?? 0) - (b.span?.line ?? 0));
  }, [comments, sent, path, ...version]);
}

export function threadKey({ comment, earlier }: PlacedComment): string {
  return `${earlier} ${comment.id}`;
}

function PlacedThread(props: { review: Review; placed: PlacedComment; quoted?: boolean }): VNode {
  const { comment, span } = props.placed;
  return (
    <Thread
      review={props.review}
      comment={comment}
      label={spanLabel(span ?? comment.anchor)}
      outdated={comment.anchor && !span}
      quoted={props.quoted}
    />
  );
}

/** Draws each comment that has a span into its slot. */
export function useThreadsIn(slots: Slots, review: Review, placed: readonly PlacedComment[]): VNode[] {
  const inSlot = (one: PlacedComment): VNode => (
    <Fragment key={threadKey(one)}>
      {createPortal(<PlacedThread review={review} placed={one} />, slots.for(threadKey(one)))}
    </Fragment>
  );
  return useMemo(() => placed.filter(({ span }) => span).map(inSlot), [review, placed]);
}

/** Unsent comments that have no place in what is shown. */
export function LooseThreads(props: {
  review: Review;
  placed: readonly PlacedComment[];
  children?: ComponentChildren;
}): VNode {
  return (
    <div class="loose-comments">
      {props.children}
      {props.placed
        .filter(({ earlier }) => !earlier)
        .map((placed) => (
          <PlacedThread key={threadKey(placed)} review={props.review} placed={placed} quoted />
        ))}
    </div>
  );
}

/** Scrolls to a comment that is drawn inside `within`. Returns false if there is none. */
export function scrollToComment(within: Element | null | undefined, { id }: Comment): boolean {
  const drawn = within?.querySelector(`[data-inserted] [data-comment="${CSS.escape(id)}"]`);
  drawn?.scrollIntoView({ block: "center" });
  return Boolean(drawn?.checkVisibility());
}
