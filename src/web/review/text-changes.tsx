import { structuredPatch } from "diff";
import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { locate, splitLines } from "../../comments/anchor.ts";
import { PLAN } from "../../comments/scope.ts";
import { Hunks } from "../diff/hunks.tsx";
import { diffLines } from "../diff/lines.ts";
import { ViewportObserver } from "../diff/viewport-observer.ts";
import type { Review } from "./state.ts";
import { spanLabel, Thread } from "./thread.tsx";
import "./text-changes.css";

const DIFF_MS = 1000;

interface Props {
  review: Review;
  path: string;
  /** The note of the round that `before` is from. */
  note?: string;
  before: string;
  after: string;
  /** Converts a text to the form that is displayed, line for line. */
  show(text: string): string;
}

/** Shows what has changed in a text since a round, with the open comments under each change. */
export function TextChanges({ review, path, note, before, after, show }: Props): VNode {
  const scroller = useRef<HTMLElement>(null);
  const viewport = useMemo(() => new ViewportObserver(scroller), []);
  const earlier = review.earlier.value;
  const hunks = useMemo(
    () =>
      structuredPatch("", "", show(before), show(after), "", "", { context: 3, timeout: DIFF_MS })?.hunks.map(
        (hunk) => ({
          ...hunk,
          lines: diffLines([hunk]).map((line) =>
            line.kind === "gap" ? { ...line, text: `Line ${hunk.newStart}` } : line,
          ),
        }),
      ),
    [before, after],
  );
  const byHunk = useMemo(() => {
    const lines = splitLines(before);
    const comments = earlier
      .filter((comment) => comment.path === path)
      .map((comment) => ({ comment, span: comment.anchor && locate(comment.anchor, lines) }));
    return Map.groupBy(comments, ({ span }) => {
      return (
        span && hunks?.find(({ oldStart, oldLines }) => span.line < oldStart + oldLines && span.endLine >= oldStart)
      );
    });
  }, [earlier, hunks]);
  const threads = (hunk: NonNullable<typeof hunks>[number]): VNode[] | undefined =>
    byHunk
      .get(hunk)
      ?.map(({ comment, span }) => (
        <Thread key={comment.id} review={review} comment={comment} label={spanLabel(span ?? comment.anchor)} quoted />
      ));

  return (
    <section ref={scroller} class="text-changes" aria-label="Changes since the last review">
      {note && <p>Your note was: {note}</p>}
      {hunks?.length === 0 && <p>Nothing has changed since that round.</p>}
      {!hunks && <p>Too much has changed to compare the two within a second.</p>}
      {hunks?.map((hunk) => (
        <div key={hunk.oldStart}>
          <Hunks path={path === PLAN ? "plan.md" : path} lines={hunk.lines} layout="unified" viewport={viewport} />
          {threads(hunk)}
        </div>
      ))}
    </section>
  );
}
