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
  before: string;
  after: string;
  /** Converts a text to the form that is displayed, line for line. */
  show(text: string): string;
}

/** Shows what has changed in a text since the last round, with that round's comments under each change. */
export function TextChanges({ review, path, before, after, show }: Props): VNode {
  const scroller = useRef<HTMLElement>(null);
  const viewport = useMemo(() => new ViewportObserver(scroller), []);
  const round = review.round.value;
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
    const comments = (round?.comments ?? [])
      .filter((comment) => comment.path === path)
      .map((comment) => ({ comment, span: comment.anchor && locate(comment.anchor, lines) }));
    return Map.groupBy(comments, ({ span }) => {
      return (
        span && hunks?.find(({ oldStart, oldLines }) => span.line < oldStart + oldLines && span.endLine >= oldStart)
      );
    });
  }, [round, hunks]);
  const threads = (hunk?: NonNullable<typeof hunks>[number]): VNode[] | undefined =>
    byHunk
      .get(hunk)
      ?.map(({ comment, span }) => (
        <Thread
          key={comment.id}
          review={review}
          comment={comment}
          label={spanLabel(span ?? comment.anchor)}
          quoted
          earlier
        />
      ));

  return (
    <section ref={scroller} class="text-changes" aria-label="Changes since the last review">
      {round?.note && <p>Your note was: {round.note}</p>}
      {!hunks && <p>Too much has changed to compare the two within a second.</p>}
      {hunks?.map((hunk) => (
        <div key={hunk.oldStart}>
          <Hunks path={path === PLAN ? "plan.md" : path} lines={hunk.lines} layout="unified" viewport={viewport} />
          {threads(hunk)}
        </div>
      ))}
      {byHunk.has(undefined) && <p>Your other comments were:</p>}
      {threads()}
    </section>
  );
}
