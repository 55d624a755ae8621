import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Comment } from "../../../comments/comment.ts";
import { CommentComposer, newComment } from "../../review/composer.tsx";
import { nameIn } from "../../review/names.ts";
import { OpenComments } from "../../review/open-comments.tsx";
import { LooseThreads, type PlacedComment, scrollToComment } from "../../review/placed.tsx";
import type { Review } from "../../review/state.ts";
import { spanLabel } from "../../review/thread.tsx";
import { Button, IconButton } from "../../ui/button.tsx";
import type { FileProps } from "./file-layout.tsx";
import "./file-comments.css";

/**
 * Returns the toolbar's button for a comment on the whole file, and the lists above the file. Those have the comments
 * that are `loose`, because the view has no place for them.
 */
export function useFileComments(
  { review, path, go }: Pick<FileProps, "review" | "path" | "go">,
  loose: readonly PlacedComment[],
): Record<"button" | "list", VNode> {
  const [written, setWritten] = useState<Comment>();
  const marker = useRef<HTMLElement>(null);
  const isDrawn = (comment: Comment): boolean => comment.path === path && !loose.some((one) => one.comment === comment);
  function show(comment: Comment, line?: number): void {
    if (!scrollToComment(marker.current?.parentElement, comment)) go(path, `L${line ?? comment.anchor?.line ?? 1}`);
  }
  const start = (): void => setWritten(written ?? newComment({ path, side: "new" }));
  const close = (): void => setWritten(undefined);
  return {
    button: <IconButton icon="comment" label="Comment on this file" onClick={start} />,
    list: (
      <>
        <span ref={marker} hidden />
        <OpenComments review={review} isDrawn={isDrawn} go={show} />
        <LooseThreads review={review} placed={loose}>
          {written && (
            <CommentComposer review={review} comment={written} isNew label={spanLabel(undefined)} close={close} />
          )}
        </LooseThreads>
      </>
    ),
  };
}

interface Props {
  review: Review;
  shown?: string;
  go(path: string): void;
}

/** Links to the card's other files that have unsent comments. */
export function OtherComments({ review, shown, go }: Props): VNode | null {
  const others = review.comments.value.filter(({ path }) => path !== shown);
  if (others.length === 0) return null;
  return (
    <nav class="other-comments" aria-label="Comments on other files">
      Comments on
      {[...Map.groupBy(others, ({ path }) => path)].map(([path, { length }]) => (
        <Button key={path} onClick={() => go(path)}>
          {nameIn(review.scope, path)} ({length})
        </Button>
      ))}
    </nav>
  );
}
