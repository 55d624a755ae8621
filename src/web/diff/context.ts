import type { LineSpan, Lines } from "../../comments/anchor.ts";
import type { Comment } from "../../comments/comment.ts";
import { gapOver, type Line } from "./lines.ts";

/** How many unchanged lines git puts around a change. */
const CONTEXT = 3;

export type Side = Comment["side"];

/** Returns the line's number in the old or the new version, or undefined if that version lacks the line. */
export function numberOn(line: Line, side: Side): number | undefined {
  if (line.kind === "gap" || line.kind === (side === "new" ? "removed" : "added")) return undefined;
  return side === "new" ? line.after : line.before;
}

/** Returns the lines of the old or the new version that the diff shows, by number. */
export function linesOnSide(lines: readonly Line[], side: Side): Lines {
  return new Map(lines.filter((line) => numberOn(line, side)).map((line) => [numberOn(line, side) ?? 0, line.text]));
}

/** Returns the old and new numbers of the line after the diff's last line. */
function numbersAfterEnd(lines: readonly Line[]): { before: number; after: number } {
  const { before = 0, after = 0, kind } = lines.at(-1) ?? {};
  return { before: before + Number(kind !== "added"), after: after + Number(kind !== "removed") };
}

function agrees(lines: readonly Line[], side: Side, version: Lines): boolean {
  return [...linesOnSide(lines, side)].every(([at, text]) => version.get(at) === text);
}

/** Rebuilds the old version, which no save changes, from the new text. Returns undefined if the diff disagrees. */
export function oldVersion(lines: readonly Line[], text: Lines): Lines | undefined {
  if (!agrees(lines, "new", text)) return undefined;
  const old = new Map(linesOnSide(lines, "old"));
  const copy = (from: number, to: number, shift: number): void => {
    for (let at = from; at <= to && text.has(at + shift); at++) old.set(at, text.get(at + shift) ?? "");
  };
  for (const { hides, before, after } of lines) if (hides) copy(hides.line, hides.endLine, after - before);
  const { before, after } = numbersAfterEnd(lines);
  copy(before, Number.POSITIVE_INFINITY, after - before);
  return old;
}

/** Fills the diff's gaps with lines of the old version. Returns undefined if the diff is not from that version. */
export function fillGaps(lines: readonly Line[], old: Lines): Line[] | undefined {
  if (!agrees(lines, "old", old)) return undefined;
  const run = ({ line, endLine }: LineSpan, shift: number, lastIndex: number): Line[] =>
    Array.from({ length: endLine - line + 1 }, (_, n) => {
      const [before, text] = [line + n, old.get(line + n) ?? ""];
      const index = before === endLine ? lastIndex : -1;
      return { kind: "same", index, text, before, after: before + shift, ending: "LF", foldable: true };
    });
  const { before, after } = numbersAfterEnd(lines);
  return [
    ...lines.flatMap((line) => (line.hides ? run(line.hides, line.after - line.before, line.index) : line)),
    ...run({ line: before, endLine: old.size }, after - before, -1),
  ];
}

/** Folds the lines that `fillGaps` added back into gaps, except for the wanted lines. */
export function foldGaps(lines: readonly Line[], isWanted: (line: Line) => boolean): Line[] {
  const shown: Line[] = [];
  for (const line of lines) {
    if (!line.foldable || isWanted(line)) shown.push(line);
    else {
      const first = shown.at(-1)?.hides ? shown.pop()?.hides?.line : undefined;
      shown.push(gapOver(first ?? line.before, line.before + 1, line.after + 1, line.index));
    }
  }
  return shown;
}

/** Adds a gap of unknown length at the end, if the file may continue past the diff. */
export function withTrailingGap(lines: readonly Line[]): readonly Line[] {
  const tail = lines.slice(-CONTEXT).filter(({ kind, ending }) => kind === "same" && ending !== "none");
  if (tail.length < CONTEXT) return lines;
  const { before, after } = numbersAfterEnd(lines);
  const hides = { line: before, endLine: Number.POSITIVE_INFINITY };
  return [...lines, { ...gapOver(before, before, after, -1), text: "The rest of the file", hides }];
}
