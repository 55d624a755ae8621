import type { VNode } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { spanLabel, Thread } from "../../review/thread.tsx";
import type { FileDiff } from "../file.ts";
import { DiffReviewContext } from "./state.ts";
import "./elsewhere.css";

/** Shows the unsent comments on files that are not in `files`. */
export function CommentsElsewhere({ files }: { files: readonly FileDiff[] }): VNode | null {
  const shared = useContext(DiffReviewContext);
  const shown = useMemo(() => new Set(files.map(({ path }) => path)), [files]);
  if (!shared) return null;
  const threads = [...shared.comments.value]
    .filter(([path]) => !shown.has(path))
    .flatMap(([path, comments]) =>
      comments.map((comment) => (
        <Thread
          key={comment.id}
          review={shared.review}
          comment={comment}
          label={`${path} · ${spanLabel(comment.anchor, comment.side)}`}
          quoted
        />
      )),
    );
  const count = threads.length;
  if (count === 0) return null;
  return (
    <details class="comments-elsewhere" open>
      <summary>
        {count === 1 ? "1 comment on a file that is" : `${count} comments on files that are`} not in this diff
      </summary>
      {threads}
    </details>
  );
}
