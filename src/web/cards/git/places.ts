import type { FileDiff } from "../../diff/file.ts";
import type { Line } from "../../diff/lines.ts";

export const MAX_MATCHES = 10_000;

/** A line, or else a file's heading. */
export interface LineOrHeading {
  file: FileDiff;
  line?: Line;
}

export interface FindMatch extends LineOrHeading {
  line: Line;
  /** Where in the line's text it starts. */
  column: number;
}

export type Direction = 1 | -1;

/** Finds the words as they are written, in either case. */
export function patternFor(words: string): RegExp {
  return new RegExp(words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu");
}

export function matchesIn(files: readonly FileDiff[], words: string): FindMatch[] {
  if (words === "") return [];
  const pattern = patternFor(words);
  const matches: FindMatch[] = [];
  for (const file of files) {
    for (const line of file.lines) {
      if (line.kind === "gap" || line.text.search(pattern) < 0) continue;
      for (const { index: column } of line.text.matchAll(pattern)) {
        if (matches.push({ file, line, column }) === MAX_MATCHES) return matches;
      }
    }
  }
  return matches;
}

/** From inside a file, the step back is to its own heading. */
export function fileFrom(
  { file, line }: LineOrHeading,
  step: Direction,
  files: readonly FileDiff[],
): LineOrHeading | undefined {
  const next = step < 0 && line ? file : files[files.indexOf(file) + step];
  return next && { file: next };
}

/** The first line of the next or the previous hunk among the open files. */
export function hunkFrom(
  from: LineOrHeading,
  step: Direction,
  files: readonly FileDiff[],
  isOpen: (file: FileDiff) => boolean,
): LineOrHeading | undefined {
  for (let at = files.indexOf(from.file), file = files[at]; file; at += step, file = files[at]) {
    if (!isOpen(file)) continue;
    const { lines } = file;
    // The first hunk is in view under its heading.
    const starts = lines.filter(({ kind, index }) => index === 0 || kind === "gap");
    const here = from.line?.index ?? 0;
    const ahead = file === from.file ? starts.filter(({ index }) => (index - here) * step > 0) : starts;
    const line = ahead.at(step > 0 ? 0 : -1);
    if (line) return line.index === 0 ? { file } : { file, line };
  }
  return undefined;
}
