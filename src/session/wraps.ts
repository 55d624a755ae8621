import { withoutEscapes } from "../text/cells.ts";
import type { HistoryRow } from "./terminal.ts";

/** This many rows are looked for, to find where two readings begin to agree. */
const FIRST_ROWS = 50;

/**
 * Finds the rows that wrap. Neither tmux nor herdr says so of a row, but each can give the same text with its wrapped
 * rows `joined`. That text may begin earlier and end sooner than the rows, as when it was read a moment before them.
 */
export function withWraps(styledRows: string[], styledJoined: string): HistoryRow[] {
  const result = styledRows.map((text) => ({ text, wraps: false }));
  const [rows, joined] = [styledRows.map(withoutEscapes), withoutEscapes(styledJoined)];
  const spacesAfter = (y: number): number => (rows[y] as string).length - (rows[y] as string).trimEnd().length;
  const letter = /\S|$/g;
  let end = startIn(joined, rows);
  let above: number | undefined;
  for (const [y, row] of rows.entries()) {
    const words = row.trim();
    if (!words) continue;
    letter.lastIndex = end;
    const start = letter.exec(joined)?.index ?? joined.length;
    if (!joined.startsWith(words, start)) {
      // The row has changed between the readings, so its line is passed over.
      [end, above] = [joined.indexOf("\n", start) + 1 || joined.length, undefined];
      continue;
    }
    if (above !== undefined) {
      const gaps = joined.slice(end, start).split("\n");
      const count = y - above - (gaps.length - 1);
      // With a line break in the gap, a wrap belongs to the spaces that end one line or to those that begin the next.
      const endsLine = gaps.length > 1 && (gaps[0] as string).length > spacesAfter(above);
      let spaces = endsLine ? (gaps[0] as string).length : (gaps.at(-1) as string).length - row.search(/\S/);
      for (let step = 0; step < count; step++) {
        const wrapped = (endsLine ? above : y - count) + step;
        const kept = Math.max(Math.min(spacesAfter(wrapped), spaces), 0);
        spaces -= kept;
        result[wrapped] = { text: unpadded(styledRows[wrapped] as string, spacesAfter(wrapped) - kept), wraps: true };
      }
    }
    [end, above] = [start + words.length, y];
  }
  return result;
}

/** Returns the place in `joined` at which the rows begin. */
function startIn(joined: string, rows: string[]): number {
  const letters = (text: string): string => text.replace(/\s+/g, "");
  let before = letters(joined).indexOf(letters(rows.slice(0, FIRST_ROWS).join("")));
  let place = 0;
  while (before > 0) if (joined.charAt(place++).trim()) before--;
  return place;
}

/** tmux pads a row with spaces that nobody printed, as where a wide character did not fit at its end. */
function unpadded(row: string, padding: number): string {
  return row.slice(0, Math.max(row.length - padding, row.trimEnd().length));
}
