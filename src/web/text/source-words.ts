import type { Links, Token, Tokens } from "marked";
import { lexerOf } from "../../markdown/dialect.ts";
import { htmlPieces, type Piece } from "./tags.ts";

export const WORD = /[\p{L}\p{N}]+|\S/gu;
const FIGURE = /^(math|mermaid)\b/;

/** A range of offsets in a text. */
export interface Stretch {
  from: number;
  to: number;
}

export interface SourceWord {
  word: string;
  /** Lines count from 1. */
  line: number;
}

/** Finds the words of a drawn text in its Markdown source. The lexer itself keeps no positions. */
export class SourceWords {
  private readonly lineStarts: number[];

  constructor(private readonly text: string) {
    this.lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  }

  lineAt(offset: number): number {
    let [low, high] = [0, this.lineStarts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.lineStarts[middle] ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Returns where each slice lies in the text. */
  stretches(slices: readonly string[]): Stretch[] {
    let from = 0;
    return slices.map((slice) => {
      const stretch = around(this.find(slice, { from, to: this.text.length }), from);
      from = stretch.to;
      return stretch;
    });
  }

  /** Returns the words that a slice shows, without markup and addresses. */
  words(slice: string, within: Stretch, links?: Links): SourceWord[] {
    const tokens = lexerOf(links).lex(slice);
    return [...this.wordsOf(tokens, within, htmlPieces(tokens))];
  }

  private *wordsOf(
    tokens: readonly Token[],
    { from, to }: Stretch,
    html: ReadonlyMap<Token, Piece[]>,
  ): Generator<SourceWord> {
    for (const token of tokens) {
      const stretch = around(this.find(token.raw, { from, to }), from);
      from = stretch.to;
      const { tokens: inner, items, header, rows, text, lang = "" } = token as Tokens.Generic;
      if (token.type === "table") {
        const cells: Tokens.TableCell[] = [header, ...rows].flat();
        yield* this.wordsOf(
          cells.flatMap((cell) => cell.tokens),
          stretch,
          html,
        );
      } else if (inner ?? items) yield* this.wordsOf(inner ?? items, stretch, html);
      else if (token.type === "code") {
        if (FIGURE.test(lang)) continue;
        const fence = /^\s*(```|~~~)/.test(token.raw) ? this.text.indexOf("\n", stretch.from) : stretch.from;
        yield* this.split(this.find(text, { from: Math.max(fence, stretch.from), to: stretch.to }));
      } else if (token.type === "html") yield* this.htmlWords(html.get(token) ?? [], stretch);
      else if (!["maths", "checkbox", "hr"].includes(token.type))
        yield* this.split(this.find(text ?? token.raw, stretch));
    }
  }

  private *htmlWords(pieces: readonly Piece[], { from, to }: Stretch): Generator<SourceWord> {
    for (const { text, kind } of pieces) {
      const found = this.find(text, { from, to });
      from = around(found, from).to;
      if (kind !== "markup") yield* this.split(found);
    }
  }

  private *split(stretches: readonly Stretch[]): Generator<SourceWord> {
    for (const { from, to } of stretches) {
      const [line, text] = [this.lineAt(from), this.text.slice(from, to)];
      for (const [word] of text.matchAll(WORD)) yield { word, line };
    }
  }

  /** Searches piece by piece, since a nested token's text has lost its indentation, tabs and blockquote marks. */
  private find(raw: string, { from, to }: Stretch): Stretch[] {
    const found: Stretch[] = [];
    for (const piece of raw.split(/\s*\n\s*| {2,}|\t/).map((piece) => piece.trim())) {
      const at = piece === "" ? -1 : this.text.slice(from, to).indexOf(piece);
      if (at < 0) continue;
      found.push({ from: from + at, to: from + at + piece.length });
      from += at + piece.length;
    }
    return found;
  }
}

function around(pieces: readonly Stretch[], otherwise: number): Stretch {
  return { from: pieces[0]?.from ?? otherwise, to: pieces.at(-1)?.to ?? otherwise };
}
