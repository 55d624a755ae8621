import type { Token, Tokens } from "marked";
import { allOf } from "../../markdown/dialect.ts";

/** Matches a comment, a tag whose attributes have values, or any other `<`. */
const MARKUP =
  /<!--[\s\S]*?(?:-->|$)|<(\/?)([a-z][a-z\d]*)((?:\s+(?:[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+)|open|nowrap))*)\s*\/?>|</gi;

export type Html = Tokens.HTML | Tokens.Tag;

/** A tag, a comment or a lone `<`, with the text around it. */
export interface Mark {
  token: Html;
  /** The offset in the token's text. */
  at: number;
  text: string;
  /** This is empty for anything but a tag. */
  name: string;
  closes: boolean;
  hasAttributes: boolean;
  inCell: boolean;
  /** The text on each side, as far as the next mark. In a block of HTML, it also ends with the line. */
  before: string;
  after: string;
  previous?: Mark;
  next?: Mark;
}

/** Yields the marks of each paragraph, heading, table cell and block of HTML, in the order of the text. */
export function* marksByPassage(tokens: readonly Token[]): Generator<Mark[]> {
  for (const token of tokens) {
    const { type, tokens: inner = [], items, header, rows } = token as Tokens.Generic;
    if (type === "html") yield marksOf([token], false);
    else if (type === "table") for (const cell of [header, ...rows].flat()) yield marksOf(cell.tokens, true);
    else if (["paragraph", "heading", "text"].includes(type)) yield marksOf(inner, false);
    else yield* marksByPassage(items ?? inner);
  }
}

function marksOf(tokens: readonly Token[], inCell: boolean): Mark[] {
  const marks: Mark[] = [];
  let gap = "";
  const endGap = (next?: Mark): void => {
    const previous = marks.at(-1);
    const lines = (next ?? previous)?.token.block ? gap.split("\n") : [gap];
    if (previous) Object.assign(previous, { after: lines[0], next });
    if (next) marks.push(Object.assign(next, { before: lines.at(-1), previous }));
    gap = "";
  };
  for (const token of allOf(tokens)) {
    if (token.type !== "html") {
      if (token.type === "image") gap += "!";
      else if (!("tokens" in token)) gap += token.raw;
      continue;
    }
    const html = token as Html;
    let done = 0;
    for (const { 0: text, 1: closes, 2: name = "", 3: attributes, index: at } of html.text.matchAll(MARKUP)) {
      gap += html.text.slice(done, at);
      done = at + text.length;
      const tag = { name: name.toLowerCase(), closes: Boolean(closes), hasAttributes: Boolean(attributes) };
      endGap({ token: html, at, text, ...tag, inCell, before: "", after: "" });
    }
    gap += html.text.slice(done);
  }
  endGap();
  return marks;
}
