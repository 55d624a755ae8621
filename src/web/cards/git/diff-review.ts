import { useEffect, useMemo, useRef } from "preact/hooks";
import type { PaneRef } from "../../../session/ref.ts";
import type { FileDiff } from "../../diff/file.ts";
import { movedPaths } from "../../diff/review/renames.ts";
import { DiffReview } from "../../diff/review/state.ts";
import type { Review } from "../../review/state.ts";
import { useLink } from "../../state/parts.ts";
import type { ShownDiff } from "./shown-diff.ts";

/** Returns a git card's review state, and moves the comments on a renamed file to its new path. */
export function useDiffReview(at: PaneRef, review: Review, root: string, change: ShownDiff | undefined): DiffReview {
  const link = useLink();
  const shared = useMemo(
    () =>
      new DiffReview(review, root, async (path, signal) =>
        (await Array.fromAsync(link.stream("diff.text", { at, path }, signal))).join(""),
      ),
    [review, at.session, at.pane],
  );

  if (change) shared.commits = change.commits;

  const earlier = useRef<readonly FileDiff[]>([]);
  useEffect(() => {
    // Renames in a commit are ignored, because the old name may belong to another file by now.
    const files = change && !change.commit && !change.partial ? change.files : [];
    const moves = movedPaths(files, earlier.current);
    earlier.current = files;
    shared.moves.value = moves;
    const moving = new Set<string>();
    return review.comments.subscribe((comments) => {
      for (const comment of comments) {
        const to = moves.get(comment.path.slice(root.length));
        if (to === undefined || moving.has(comment.id)) continue;
        moving.add(comment.id);
        review.put({ ...comment, path: root + to });
      }
    });
  }, [shared, change]);
  return shared;
}
