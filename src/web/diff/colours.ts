import { diffWordsWithSpace } from "diff";
import { sharedEnds } from "../../text/shared-ends.ts";
import type { Token } from "../text/highlight.ts";
import { DRAWN_LINE_LENGTH, type Line } from "./lines.ts";

/** Lines are parsed a stretch at a time, after a lead that may hold the start of a comment or a string. */
const [STRETCH, LEAD] = [120, 40];
/** Beyond these limits, marking the changed words says no more than the line's own colour. */
const MAX_WORD_EDITS = 40;
const MAX_CHANGED_SHARE = 0.6;
/** Only this many characters of a line are highlighted, and the rest is drawn plain. */
const PARSED_LINE_LENGTH = 2000;

type Range = [start: number, end: number];

/** Gives the tokens of each line. */
export type Highlighter = (text: string) => Token[][];

const plain: Highlighter = (text) => text.split("\n").map((line) => [{ text: line, classes: "" }]);

/** The parsers are larger than all the rest of the page, so a diff is drawn before they have loaded. */
export async function highlighterFor(path: string): Promise<Highlighter> {
  const { highlight, languageFor } = await import("../text/highlight.ts");
  const language = await languageFor(path);
  return language ? (text) => highlight(text, language) : plain;
}

/** Highlights the lines of one file's diff as they are asked for. */
export class Colours {
  private readonly tokens = new Map<Line, Token[]>();

  constructor(
    private readonly lines: readonly Line[],
    private readonly highlight: Highlighter = plain,
  ) {}

  /** Returns a line's tokens. Words that differ from the line's partner have the class `word`. */
  of(line: Line): Token[] {
    if (!this.tokens.has(line)) this.parseAround(line);
    const rest =
      line.text.length > PARSED_LINE_LENGTH ? [{ text: line.text.slice(PARSED_LINE_LENGTH), classes: "" }] : [];
    return withWordMarks([...(this.tokens.get(line) ?? []), ...rest], changedWords(line));
  }

  /** Parses the version that the line is in, as far as its hunk shows it. */
  private parseAround(line: Line): void {
    const position = this.lines.indexOf(line);
    const first = position - (position % STRETCH);
    const from = Math.max(0, first - LEAD);
    const near = this.lines.slice(from, first + STRETCH);
    const lead = new Set(near.slice(0, first - from));
    const start = near.findLastIndex(({ kind }, at) => kind === "gap" && from + at < position) + 1;
    const end = near.findIndex(({ kind }, at) => kind === "gap" && from + at > position);
    const absent = line.kind === "removed" ? "added" : "removed";
    const version = near.slice(start, end < 0 ? undefined : end).filter(({ kind }) => kind !== absent);
    const parsed = this.highlight(version.map(({ text }) => text.slice(0, PARSED_LINE_LENGTH)).join("\n"));
    for (const [at, each] of version.entries()) {
      if (!lead.has(each) && (each.kind === "removed") === (line.kind === "removed"))
        this.tokens.set(each, parsed[at] ?? []);
    }
  }
}

function changedWords(line: Line): Range[] {
  if (!line.partner) return [];
  const added = line.kind === "added";
  const [before, after] = added ? [line.partner.text, line.text] : [line.text, line.partner.text];
  if (Math.max(before.length, after.length) > DRAWN_LINE_LENGTH) return [changedSpan(line.text, line.partner.text)];
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MAX_WORD_EDITS }) ?? [];
  const changed = parts.reduce((sum, part) => sum + (part.added || part.removed ? part.value.trim().length : 0), 0);
  if (changed > (before.trim().length + after.trim().length) * MAX_CHANGED_SHARE) return [];
  const ranges: Range[] = [];
  let at = 0;
  for (const part of parts.filter((part) => !(added ? part.removed : part.added))) {
    const [end, last] = [at + part.value.length, ranges.at(-1)];
    if (part.added || part.removed) {
      if (last && line.text.slice(last[1], at).trim() === "") last[1] = end;
      else ranges.push([at, end]);
    }
    at = end;
  }
  return ranges;
}

/** Returns the range from the first character that differs to the last. It takes one pass, however long the line is. */
function changedSpan(text: string, other: string): Range {
  const { head, tail } = sharedEnds(text, other);
  return [head, text.length - tail];
}

function withWordMarks(tokens: Token[], ranges: Range[]): Token[] {
  if (ranges.length === 0) return tokens;
  let end = 0;
  return tokens.flatMap(({ text, classes }) => {
    const start = end;
    end += text.length;
    const cuts = [start, ...ranges.flat().filter((cut) => cut > start && cut < end)];
    return cuts.map((cut, n) => ({
      text: text.slice(cut - start, (cuts[n + 1] ?? end) - start),
      classes: ranges.some(([from, to]) => from <= cut && cut < to) ? `${classes} word` : classes,
    }));
  });
}
