import { parsePatch, type StructuredPatchHunk } from "diff";
import type { LineSpan } from "../../comments/anchor.ts";

/** A line is cut at this length until the person asks for the rest, since laying out a long line can take seconds. */
export const DRAWN_LINE_LENGTH = 10_000;
const [SAMPLE_LINES, SAMPLE_LENGTH] = [8, 200];

export type DiffLayout = "unified" | "split";

export interface Line {
  kind: "gap" | "same" | "removed" | "added";
  /** The index in the file's diff. An unfolded line has -1, except that a gap's last line has the gap's index. */
  index: number;
  text: string;
  /** The line's number in the old and the new version. A version that lacks the line gives its next line's number. */
  before: number;
  after: number;
  ending: "LF" | "CRLF" | "none";
  /** The line that this line replaces, or is replaced by. */
  partner?: Line;
  /** The lines of the old version that a gap hides. */
  hides?: LineSpan;
  /** Whether the line was unfolded from a gap. */
  foldable?: boolean;
}

/** One line across the whole width, or the old and the new side by side. */
export type DiffRow = [Line] | [Line | undefined, Line | undefined];

/** Makes the gap from the old version's line `first` up to the line numbered `before` and `after`. */
export function gapOver(first: number, before: number, after: number, index: number): Line {
  const text = `${before - first} unchanged ${before - first === 1 ? "line" : "lines"}`;
  return { kind: "gap", index, text, before, after, ending: "LF", hides: { line: first, endLine: before - 1 } };
}

/** Returns the hunks' lines, with a gap in place of the unchanged lines before each hunk. */
export function diffLines(hunks: readonly StructuredPatchHunk[]): Line[] {
  const lines: Line[] = [];
  let before = 1;
  for (const hunk of hunks) {
    const skipped = hunk.oldStart - before;
    let after = hunk.newStart;
    before = hunk.oldStart;
    const add = (kind: Line["kind"], whole: string): void => {
      const ending = whole.endsWith("\r") ? "CRLF" : "LF";
      const text = ending === "CRLF" ? whole.slice(0, -1) : whole;
      lines.push({ kind, index: lines.length, text, before, after, ending });
    };
    if (skipped > 0) lines.push(gapOver(before - skipped, before, after, lines.length));
    for (const raw of hunk.lines) {
      const [sign, last] = [raw[0], lines.at(-1)];
      if (sign === "\\") {
        if (last) last.ending = "none";
        continue;
      }
      add(sign === "+" ? "added" : sign === "-" ? "removed" : "same", raw.slice(1));
      if (sign !== "+") before++;
      if (sign !== "-") after++;
    }
  }
  pair(lines);
  return lines;
}

/** Returns undefined if the hunks do not parse, as when an agent has written wrong line counts. */
export function parseLines(hunks: string): Line[] | undefined {
  try {
    return diffLines(parsePatch(hunks)[0]?.hunks ?? []);
  } catch {
    return undefined;
  }
}

function pair(lines: readonly Line[]): void {
  let next: number | undefined;
  for (const line of lines) {
    if (line.kind === "removed" && lines[line.index - 1]?.kind !== "removed") next = line.index;
    else if (line.kind === "same" || line.kind === "gap") next = undefined;
    const removed = line.kind === "added" && next !== undefined ? lines[next++] : undefined;
    if (removed?.kind === "removed") [removed.partner, line.partner] = [line, removed];
    else if (removed) next = undefined;
  }
}

export function diffRows(lines: readonly Line[], layout: DiffLayout): DiffRow[] {
  if (layout === "unified") return lines.map((line) => [line]);
  return lines.flatMap((line): DiffRow[] => {
    if (line.kind === "gap") return [[line]];
    if (line.kind === "added") return line.partner ? [] : [[undefined, line]];
    return [[line, line.kind === "same" ? line : line.partner]];
  });
}

/** Enough about a line to find it again in a later diff. `sample` is its text and that of the next few lines. */
export type LineDescription = Pick<Line, "index" | "before" | "after"> & { sample: string[] };

export function describeLine({ index, before, after }: Line, lines: readonly Line[]): LineDescription {
  const sample = lines.slice(index, index + SAMPLE_LINES).map(({ text }) => text.slice(0, SAMPLE_LENGTH));
  return { index, before, after, sample };
}

/**
 * Finds the line of a later diff that best matches `line`. The old version is the same in both diffs until a commit,
 * so the old line number decides first, then the text that follows, and last the new line number.
 */
export function counterpart(line: LineDescription, later: readonly Line[]): Line | undefined {
  let best: { other?: Line; distance: number } = { distance: Number.POSITIVE_INFINITY };
  for (const other of later) {
    const moved = Math.abs(other.before - line.before);
    if (moved > best.distance) continue;
    const differs = line.sample.findIndex((text, n) => later[other.index + n]?.text.slice(0, SAMPLE_LENGTH) !== text);
    const distance = moved + (differs < 0 ? 0 : 0.5 / (differs + 1)) + Math.abs(other.after - line.after) / 1e9;
    if (distance < best.distance) best = { other, distance };
  }
  return best.other;
}
