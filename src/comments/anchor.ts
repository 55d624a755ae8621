import { MAX_COMMENT_LENGTH } from "./limit.ts";

const CONTEXT = 3;
/** Only this many characters of a neighbouring line are kept and compared. */
const NEIGHBOUR_LENGTH = 2000;
/** A line short enough for a suggestion to replace is kept whole. A longer line is cut, but stays over the limit. */
const OWN_LENGTH = MAX_COMMENT_LENGTH + 1;

/** Text by line number, from 1. The lines of a diff have gaps. */
export type Lines = ReadonlyMap<number, string>;

export interface LineSpan {
  line: number;
  endLine: number;
}

/** Where a comment was made, and enough of the text there to find the place again. */
export interface Anchor extends LineSpan {
  lines: string[];
  /** The neighbouring lines, nearest first. */
  before: string[];
  after: string[];
  /** The best `agreeing` score of any other place that had the same text, or -1 if there was no such place. */
  rival: number;
  /** The selected text, if the selection was less than the whole lines. */
  quote?: string;
  /** If the lines have the selected text more than once: which of them it is, from 1, and the words before it. */
  repeat?: { number: number; after: string };
}

export function splitLines(text: string): Lines {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return new Map(lines.map((line, at) => [at + 1, line]));
}

export function anchorAt(lines: Lines, line: number, endLine: number, quote?: string): Anchor {
  const run = (from: number, step: number, count: number, length = NEIGHBOUR_LENGTH): string[] => {
    const found: string[] = [];
    for (let at = from; found.length < count && lines.has(at); at += step)
      found.push((lines.get(at) ?? "").slice(0, length));
    return found;
  };
  const own = run(line, 1, endLine - line + 1, OWN_LENGTH);
  const last = line + Math.max(own.length, 1) - 1;
  const [before, after] = [run(line - 1, -1, CONTEXT), run(last + 1, 1, CONTEXT)];
  const anchor = { line, endLine: last, lines: own, before, after, rival: -1, quote };
  for (const other of findOccurrences(anchor, lines)) {
    if (other.line !== line) anchor.rival = Math.max(anchor.rival, other.agreeing);
  }
  return anchor;
}

/** Finds the anchor's text again, ignoring indentation. Returns undefined if it is gone, even if a copy remains. */
export function locate(anchor: Anchor, lines: Lines): LineSpan | undefined {
  const { line, endLine, rival, quote } = anchor;
  const distance = (place: Occurrence): number => Math.abs(place.line - line);
  const whole = [...anchor.before.keys(), ...anchor.after.keys()].reduce((sum, offset) => sum + weightOf(offset), 0);
  // Text that occurred more than once must match the anchor's neighbours better than its rival did.
  const isCredible = ({ agreeing, differing, line: at }: Occurrence): boolean =>
    rival < 0 || agreeing >= (rival + whole) / 2 || (differing === 0 && (agreeing > rival || at === line));
  const [best] = findOccurrences(anchor, lines)
    .filter(isCredible)
    .sort((a, b) => b.agreeing - a.agreeing || distance(a) - distance(b));
  if (best) return { line: best.line, endLine: best.line + endLine - line };
  if (!quote || line !== endLine || rival >= 0) return undefined;
  // A paragraph is often one line, and another of its sentences may have changed.
  const holding = [...lines].filter(([, text]) => text.includes(quote)).map(([at]) => at);
  const [near] = holding.filter((at) => scoreNeighbours(anchor, lines, at).agreeingWords > 0);
  const found = holding.length === 1 && quote.length >= 20 ? holding[0] : near;
  return found === undefined ? undefined : { line: found, endLine: found };
}

interface Occurrence {
  line: number;
  /** The summed weights of the neighbours that agree and that differ. A neighbour in a gap counts for neither. */
  agreeing: number;
  differing: number;
  /** How many neighbours agree and are not blank. */
  agreeingWords: number;
}

const indexes = new WeakMap<Lines, Map<string, number[]>>();

function findOccurrences(anchor: Anchor, lines: Lines): Occurrence[] {
  const index = indexes.get(lines) ?? Map.groupBy(lines.keys(), (at) => matchKey(lines.get(at) ?? ""));
  indexes.set(lines, index);
  const starts = anchor.lines[0] === undefined ? [] : (index.get(matchKey(anchor.lines[0])) ?? []);
  return starts
    .filter((start) => anchor.lines.every((text, offset) => isSame(text, lines.get(start + offset))))
    .map((start) => scoreNeighbours(anchor, lines, start));
}

function scoreNeighbours({ lines: own, before, after }: Anchor, lines: Lines, line: number): Occurrence {
  const place = { line, agreeing: 0, differing: 0, agreeingWords: 0 };
  const compare = (text: string, at: number, offset: number): void => {
    if (!lines.has(at)) return;
    const same = isSame(text, lines.get(at));
    place[same ? "agreeing" : "differing"] += weightOf(offset);
    if (same && text.trim() !== "") place.agreeingWords++;
  };
  for (const [offset, text] of before.entries()) compare(text, line - 1 - offset, offset);
  for (const [offset, text] of after.entries()) compare(text, line + own.length + offset, offset);
  return place;
}

function weightOf(offset: number): number {
  return CONTEXT - offset;
}

function isSame(kept: string, text: string | undefined): boolean {
  if (text === undefined) return false;
  return kept.length > NEIGHBOUR_LENGTH
    ? text.slice(0, OWN_LENGTH).trim() === kept.trim()
    : matchKey(text) === matchKey(kept);
}

function matchKey(text: string): string {
  return text.slice(0, NEIGHBOUR_LENGTH).trim();
}
