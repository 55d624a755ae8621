import type { FileDiff } from "../../diff/file.ts";
import type { Line } from "../../diff/lines.ts";

export const MAX_MATCHES = 10_000;

/** A line of a file's diff, or the file's heading if `line` is absent. */
export interface LineOrHeading {
  file: FileDiff;
  line?: Line;
}

export interface FindMatch extends LineOrHeading {
  line: Line;
  /** Where the match starts in the line's text. */
  column: number;
}

export type StepDirection = 1 | -1;

/** Returns a pattern that matches the words literally, ignoring case. */
export function patternFor(words: string): RegExp {
  return new RegExp(words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu");
}

/** `unfolded` has the lines of each file that shows more than its diff. */
export function matchesIn(
  files: readonly FileDiff[],
  words: string,
  unfolded?: ReadonlyMap<FileDiff, readonly Line[]>,
): FindMatch[] {
  if (words === "") return [];
  const pattern = patternFor(words);
  const matches: FindMatch[] = [];
  for (const file of files) {
    for (const line of unfolded?.get(file) ?? file.lines) {
      if (line.kind === "gap" || line.text.search(pattern) < 0) continue;
      for (const { index: column } of line.text.matchAll(pattern)) {
        if (matches.push({ file, line, column }) === MAX_MATCHES) return matches;
      }
    }
  }
  return matches;
}

/** Returns the next or the previous file's heading. From inside a file, a step back goes to that file's own heading. */
export function fileFrom(
  { file, line }: LineOrHeading,
  step: StepDirection,
  files: readonly FileDiff[],
): LineOrHeading | undefined {
  const next = step < 0 && line ? file : files[files.indexOf(file) + step];
  return next && { file: next };
}

/** Returns the start of the next or the previous hunk among the open files. */
export function hunkFrom(
  from: LineOrHeading,
  step: StepDirection,
  files: readonly FileDiff[],
  isOpen: (file: FileDiff) => boolean,
): LineOrHeading | undefined {
  for (let at = files.indexOf(from.file), file = files[at]; file; at += step, file = files[at]) {
    if (!isOpen(file)) continue;
    const { lines } = file;
    // A hunk starts at a gap, or at the file's first line, for which the heading is returned.
    const starts = lines.filter(({ kind, index }) => index === 0 || kind === "gap");
    const { line: start } = from;
    const here =
      (start?.foldable ? lines.find(({ before }) => before > start.before) : start)?.index ??
      (start ? lines.length : 0);
    const ahead = file === from.file ? starts.filter(({ index }) => (index - here) * step > 0) : starts;
    const line = ahead.at(step > 0 ? 0 : -1);
    if (line) return line.index === 0 ? { file } : { file, line };
  }
  return undefined;
}
