import type { Links, Token, Tokens } from "marked";
import { lexerOf, usedLabels } from "../../markdown/dialect.ts";

/** A slice of this length is small enough to be drawn between two frames. */
const SLICE_LENGTH = 4000;
/** Each slice costs time to sanitise and in every frame, so a text with many headings puts several in one slice. */
const MANY_HEADINGS = 200;
const SHORTEST_OF_MANY = 2000;
/** Past this length a slice is cut even inside an HTML element, which may never be closed. */
const LONGEST_SLICE = 64_000;
const CONTAINER = /<(\/?)(?:details|div|center|table|blockquote|ul|ol|dl|figure)\b/gi;

/** A Markdown text in parts that can each be rendered alone. */
export interface Sliced {
  slices: string[];
  /** The definitions of reference links, which apply to every slice. */
  links: Links;
  /** The labels that links use. */
  used: Set<string>;
}

/** Cuts the text at headings, so that an edit changes only the slices of its own section. */
export function slice(text: string): Sliced {
  const lexer = lexerOf();
  const slices: string[] = [];
  let current = "";
  let open = 0;
  const tokens = lexer.blockTokens(text.replace(/\r\n?/g, "\n"), lexer.tokens);
  const shortest = tokens.filter(({ type }) => type === "heading").length > MANY_HEADINGS ? SHORTEST_OF_MANY : 0;
  for (const token of tokens.flatMap(tokenPieces)) {
    const due = current.length > (token.type === "heading" ? shortest : SLICE_LENGTH);
    if (current && due && (open === 0 || current.length > LONGEST_SLICE)) {
      slices.push(current);
      [current, open] = ["", 0];
    }
    current += token.raw;
    open = Math.max(0, open + containersOpenedBy(token));
  }
  const { links } = lexer.tokens;
  const used = Object.keys(links).length > 0 ? usedLabels(text) : new Set<string>();
  return { slices: current ? [...slices, current] : slices, links, used };
}

/** A very long list can be cut before each item. */
function tokenPieces(token: Token): Token[] {
  if (token.type !== "list" || token.raw.length <= LONGEST_SLICE) return [token];
  const { items, raw } = token as Tokens.List;
  const cuts: number[] = [];
  let at = 0;
  for (const item of items) {
    cuts.push(at);
    at += item.raw.length;
  }
  return cuts.map((cut, index) => ({ type: "list", raw: raw.slice(cut, cuts[index + 1]) }));
}

function containersOpenedBy({ type, raw }: Token): number {
  return type === "html" ? [...raw.matchAll(CONTAINER)].reduce((sum, [, closes]) => sum + (closes ? -1 : 1), 0) : 0;
}
