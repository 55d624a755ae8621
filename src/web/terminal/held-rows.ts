import type { HistoryRow } from "../../session/terminal.ts";
import { withoutEscapes } from "../../text/cells.ts";

const CSI = "\x1b[";
/** This many of the held rows are looked for in a longer history. */
const SOUGHT_ROWS = 100;

/** The rows that a paused terminal holds, and the first of those that were on the screen. */
export interface HeldRows {
  rows: HistoryRow[];
  top: number;
}

function letters({ text }: HistoryRow): string {
  return withoutEscapes(text).replace(/\s+/g, "");
}

/**
 * Puts the history around the screen that the person sees, or returns nothing if that screen is not in it. The history
 * was read a moment later, so a row that has changed since stays as it was seen. The screen may be `cropped` at the right.
 */
export function aroundScreen(seen: HistoryRow[], history: HistoryRow[], cropped: boolean): HeldRows | undefined {
  const [sought, known] = [seen.map(letters), history.map(letters)];
  const agrees = (row: string, other = ""): boolean =>
    row === other || (cropped && row !== "" && other.startsWith(row));
  const top = locate(sought, known, known.length - 1, agrees);
  if (top === undefined) return undefined;
  const unchanged = sought.map((row, y) => agrees(row, known[top + y]));
  const screen = seen.map((row, y) => (unchanged[y] && history[top + y]) || row);
  // What follows a row that has changed would not continue the row that was seen.
  const below = unchanged.every(Boolean) ? history.slice(top + seen.length) : [];
  return { rows: [...history.slice(0, top), ...screen, ...below], top };
}

/** Returns the rows of a longer history that come before those that are held. A full history may have dropped them. */
export function rowsBefore(held: HistoryRow[], history: HistoryRow[]): HistoryRow[] {
  const [sought, known] = [held.slice(0, SOUGHT_ROWS).map(letters), history.map(letters)];
  return history.slice(0, locate(sought, known, known.length - held.length, (row, other) => row === other) ?? 0);
}

/** Finds the place, up to `last`, at which most of the sought rows are. Of equal places it takes the latest. */
function locate(
  sought: string[],
  known: string[],
  last: number,
  agrees: (row: string, other?: string) => boolean,
): number | undefined {
  const written = [...sought.entries()].filter(([, row]) => row);
  let [place, most] = [undefined as number | undefined, Math.max(written.length / 2, 1)];
  for (let top = 0; top <= last; top++) {
    let count = 0;
    for (const [y, row] of written) if (agrees(row, known[top + y])) count++;
    if (count >= most) [place, most] = [top, count];
  }
  return place;
}

/** xterm.js joins two rows only if it has wrapped there itself, so this prints past the edge, erases that and comes back. */
const MAKE_WRAP = `${CSI}?7h${CSI}1000G  ${CSI}?7l\r${CSI}X${CSI}A${CSI}1000X`;

/** Returns the escapes that fill the normal screen and its scrollback with the rows. */
export function drawRows(rows: HistoryRow[]): string {
  const lines = rows.map(({ text, wraps }, y) => {
    if (y === rows.length - 1) return text;
    return wraps ? `${MAKE_WRAP}${text}${CSI}0m\r${CSI}B` : `${text}${CSI}0m\r\n`;
  });
  return `${CSI}?1049l${CSI}?7l\x1b)0${CSI}0m${CSI}H${CSI}2J${CSI}3J${lines.join("")}${CSI}0m\x0f\x1b]8;;\x1b\\`;
}
