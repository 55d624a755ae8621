import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Comment } from "../../../comments/comment.ts";
import { steadyList } from "../../review/state.ts";
import { fillGaps, foldGaps, linesOnSide, withTrailingGap } from "../context.ts";
import type { FileDiff } from "../file.ts";
import type { Line } from "../lines.ts";
import { covers, locateComment, type VersionSpan, type Versions } from "./places.ts";
import type { DiffReview } from "./state.ts";
import { useOldVersion } from "./whole-file.ts";

/** How many lines are unfolded on each side of a comment that would be in a gap. */
const MARGIN = 2;

export interface PlacedInDiff {
  comment: Comment;
  earlier: boolean;
  place?: VersionSpan;
}

interface ShownLines {
  lines: readonly Line[];
  versions(): Versions;
  placed: PlacedInDiff[];
  /** The lines of the comment that is being written. */
  writingAt?: VersionSpan;
  /** Whether the search of the whole file is over, so that a comment with no place is known to be outdated. */
  settled?: boolean;
  /** Why lines cannot be unfolded. */
  fault?: string;
}

/** Builds the versions on first use, since most files have no comment. */
function lazyVersions(lines: readonly Line[]): () => Versions {
  let versions: Versions | undefined;
  return () => (versions ??= { old: linesOnSide(lines, "old"), new: linesOnSide(lines, "new") });
}

/** Returns the same array while a file's comments are unchanged, so that one file's comments do not redraw another. */
function useCommentsAt(source: DiffReview["comments"], path: string): readonly Comment[] {
  return useMemo(() => steadyList(() => source.value.get(path) ?? []), [source, path]).value;
}

/** Returns one file's lines, including unfolded lines and lines with comments, and the place of each comment. */
export function useShownLines(shared: DiffReview, file: FileDiff): ShownLines {
  const [comments, earlier] = [useCommentsAt(shared.comments, file.path), useCommentsAt(shared.earlier, file.path)];
  const state = shared.file(file.path);
  const [writing, unfolded] = [state.writing.value, state.unfolded.value];

  const inDiff = useMemo(() => lazyVersions(file.lines), [file]);
  const isAnyMissing = useMemo(
    () => [...earlier, ...comments].some((comment) => comment.anchor && !locateComment(comment, inDiff())),
    [inDiff, comments, earlier],
  );
  const wanted = isAnyMissing || unfolded.length > 0 || writing?.comment.anchor !== undefined;
  const { old, fault, settled } = useOldVersion(shared, file, wanted, unfolded);
  const whole = useMemo(() => old && fillGaps(file.lines, old), [file, old]);
  const versions = useMemo(() => (whole ? lazyVersions(whole) : inDiff), [whole, inDiff]);

  const placed = useMemo(() => {
    const place = (comment: Comment, earlier: boolean): PlacedInDiff => ({
      comment,
      earlier,
      place: locateComment(comment, versions(), earlier),
    });
    return [...earlier.map((each) => place(each, true)), ...comments.map((each) => place(each, false))];
  }, [versions, comments, earlier]);
  const writingAt = useMemo(() => writing && locateComment(writing.comment, versions()), [writing, versions]);

  const lines = useMemo(() => {
    if (!whole) return withTrailingGap(file.lines);
    const places = [writingAt, ...placed.map(({ place }) => place)].filter(
      (place) => place && !(inDiff()[place.side].has(place.line) && inDiff()[place.side].has(place.endLine)),
    );
    return foldGaps(
      whole,
      (line) =>
        unfolded.some((span) => covers({ ...span, side: "old" }, line)) ||
        places.some((place) => covers(place, line, MARGIN)),
    );
  }, [file, whole, unfolded, placed, writingAt]);
  useLayoutEffect(() => {
    if (!whole) return;
    shared.unfoldedFiles.value = new Map(shared.unfoldedFiles.peek()).set(file, lines);
    return () => {
      shared.unfoldedFiles.value = new Map([...shared.unfoldedFiles.peek()].filter(([other]) => other !== file));
    };
  }, [shared, file, lines]);
  return { lines, versions, placed, writingAt, settled, fault: unfolded.length > 0 && !whole ? fault : undefined };
}
