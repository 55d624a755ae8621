import type { IUnicodeVersionProvider } from "@xterm/headless";

const GRAPHEMES = new Intl.Segmenter();

/** Keeps each grapheme in one cell, as herdr's terminal does. xterm.js by itself makes an emoji one column wide. */
export function graphemeCells(): IUnicodeVersionProvider {
  let cell = "";
  return {
    version: "graphemes",
    wcwidth: () => 1,
    charProperties(code, preceding) {
      const next = String.fromCodePoint(code);
      const joins = code > 0x7f && preceding !== 0 && [...GRAPHEMES.segment(cell + next)].length === 1;
      cell = joins ? cell + next : next;
      return ((code > 0x7f && Bun.stringWidth(cell) > 1 ? 2 : 1) << 1) | Number(joins);
    },
  };
}
