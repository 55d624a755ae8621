import type { Terminal } from "@xterm/xterm";
import { CELL_MARK } from "../../text/cells.ts";

const EMOJI_SEQUENCE = /\p{RI}{2}|\p{ExtPict}(?:\p{EMod}|\ufe0f|\u200d\p{ExtPict})+/gu;

/**
 * Returns the ranges of a row's text that a font draws as one picture. An older tmux gives such an emoji several cells, and
 * the rest of the row would move left unless xterm.js measures them together.
 */
export function emojiRanges(text: string): [number, number][] {
  return Array.from(text.matchAll(EMOJI_SEQUENCE), ({ 0: found, index }) => [index, index + found.length]);
}

/** Makes xterm.js take the cells that the listener has marked, in place of its own table of widths. */
export function followCellMarks({ parser, unicode }: Pick<Terminal, "parser" | "unicode">): void {
  let cell = { width: 1, count: 0, printed: 0 };
  parser.registerCsiHandler({ final: CELL_MARK }, ([width, count]) => {
    cell = { width: width === 2 ? 2 : 1, count: Number(count), printed: 0 };
    return true;
  });
  unicode.register({
    version: "marked",
    wcwidth: () => 1,
    // The lowest bit says that a code point joins the cell before it, and the next two bits hold the cell's width.
    charProperties: () => (cell.printed < cell.count ? (cell.width << 1) | Math.min(cell.printed++, 1) : 1 << 1),
  });
  unicode.activeVersion = "marked";
}
