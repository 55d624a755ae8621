import { type Cell, markCells } from "../../text/cells.ts";

const GRAPHEMES = new Intl.Segmenter();
/** Latin letters and the pieces of boxes, which are most of what is not ASCII, never join and are never wide. */
const PLAIN = /^[ -\u02ff\u2500-\u259f]+$/;

/** Marks the cells in what herdr has drawn. herdr keeps each of Unicode's graphemes in one cell. */
export function markHerdrCells(drawn: string): string {
  return markCells(drawn, (characters): Cell[] =>
    PLAIN.test(characters)
      ? Array.from(characters, (text) => ({ text, width: 1 }))
      : Array.from(GRAPHEMES.segment(characters), ({ segment: text }) => ({
          text,
          width: Bun.stringWidth(text) > 1 ? 2 : 1,
        })),
  );
}
