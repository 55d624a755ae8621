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
    return review.unsent.subscribe((comments) => {
      for (const comment of comments) {
        const to = moves.get(comment.path.slice(root.length));
        if (to !== undefined) review.put({ ...comment, path: root + to });
      }
    });
  }, [shared, change]);
  return shared;
}

/** Keeps a file in the diff while a comment's box is open in it, even if the agent has committed or undone its change. */
export function useHeldFiles(change: ShownDiff | undefined, shared: DiffReview): ShownDiff | undefined {
  const drawn = useRef<readonly FileDiff[]>([]);
  const isWriting = shared.review.writing.value.size > 0;
  const held = useMemo(() => {
    const paths = new Set(isWriting ? change?.files.map(({ path }) => path) : []);
    const gone = isWriting ? drawn.current.filter(({ path }) => !paths.has(path) && shared.isWritingIn(path)) : [];
    if (!change || gone.length === 0) return change;
    const files = [...change.files, ...gone].sort((a, b) => (a.path < b.path ? -1 : 1));
    const remark = `${gone.map(({ path }) => path).join(", ")} is no longer in this diff, and stays while you write.`;
    return { ...change, files, remarks: [...change.remarks, remark] };
  }, [change, shared.review.writing.value]);
  drawn.current = held?.files ?? [];
  return held;
}
