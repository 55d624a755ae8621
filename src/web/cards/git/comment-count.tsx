import type { VNode } from "preact";
import { counted } from "../../../text/count.ts";
import { Icon } from "../../ui/icon.tsx";
import "./comment-count.css";

export function CommentCount({ count }: { count: number }): VNode | null {
  if (count === 0) return null;
  return (
    <span class="comment-count" role="img" aria-label={counted(count, "comment")}>
      <Icon name="comment" />
      {count}
    </span>
  );
}
