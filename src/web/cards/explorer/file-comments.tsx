import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { CommentComposer } from "../../review/composer.tsx";
import { LooseThreads, type PlacedComment } from "../../review/placed.tsx";
import type { Review } from "../../review/state.ts";
import { spanLabel } from "../../review/thread.tsx";
import { Button, IconButton } from "../../ui/button.tsx";
import "./file-comments.css";

/** Returns the toolbar's button for a comment on the whole file, and the list above the file that holds its box. */
export function useFileComments(
  review: Review,
  path: string,
  loose: readonly PlacedComment[],
): Record<"button" | "list", VNode> {
  const [writing, setWriting] = useState(false);
  const close = (): void => setWriting(false);
  return {
    button: <IconButton icon="comment" label="Comment on this file" onClick={() => setWriting(true)} />,
    list: (
      <LooseThreads review={review} placed={loose}>
        {writing && (
          <CommentComposer review={review} comment={{ path, side: "new" }} label={spanLabel(undefined)} close={close} />
        )}
      </LooseThreads>
    ),
  };
}

interface Props {
  review: Review;
  folder: string;
  shown?: string;
  go(path: string): void;
}

/** Links to the other files of a folder's card that have comments. */
export function OtherComments({ review, folder, shown, go }: Props): VNode | null {
  const others = review.comments.value.filter(({ path }) => path !== shown);
  if (others.length === 0) return null;
  return (
    <nav class="other-comments" aria-label="Comments on other files">
      Comments on
      {[...Map.groupBy(others, ({ path }) => path)].map(([path, { length }]) => (
        <Button key={path} onClick={() => go(path)}>
          {path.startsWith(folder) ? path.slice(folder.length) : path} ({length})
        </Button>
      ))}
    </nav>
  );
}
