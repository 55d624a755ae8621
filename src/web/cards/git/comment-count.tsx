import type { VNode } from "preact";
import { Icon } from "../../ui/icon.tsx";
import "./comment-count.css";

export function CommentCount({ count }: { count: number }): VNode | null {
  if (count === 0) return null;
  return (
    <span class="comment-count" role="img" aria-label={`${count} ${count === 1 ? "comment" : "comments"}`}>
      <Icon name="comment" />
      {count}
    </span>
  );
}
