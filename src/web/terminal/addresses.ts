import type { IBuffer, IBufferCellPosition, IBufferRange } from "@xterm/xterm";
import type { HistoryRow } from "../../session/terminal.ts";
import { withoutEscapes } from "../../text/cells.ts";
import { FILE_LINE_IN_TEXT } from "../../text/file-line.ts";

const ADDRESS = /https?:\/\/[^\s"<>`\u2500-\u259f\u3000-\u303f\uff00-\uffef]+/;
const TRACEBACK_LINE = /(?<=File )"(?<path>[^"<]{1,300})", line (?<line>\d+)/;
const LINK = new RegExp([ADDRESS, TRACEBACK_LINE, FILE_LINE_IN_TEXT].map(({ source }) => source).join("|"), "giu");
const CLOSERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };
/** How far an address is followed above and below the row asked about. */
const MOST_ROWS = 30;

/** Matches a row that begins as a sentence, a prompt or a file's line does, and not as the rest of an address. */
const NEW_LINE = /^([^!-~]|[([]|([A-Z][a-z]+[:.,!]?|\S{0,60}[$#%>]|\S+\.\w+:\d+\S*)( |$))/;

export interface Address {
  text: string;
  range: IBufferRange;
  /** Each row that the address is on, and its part of the address. */
  pieces: { row: string; part: string }[];
}

/**
 * Returns the plain addresses and file lines that touch a row. Rows and columns count from 1. Frames do not say which
 * rows have wrapped, so a row that is full to its last column is taken to continue in the next, unless that begins
 * an address of its own.
 */
export function addressesAt(buffer: IBuffer, cols: number, row: number): Address[] {
  const cellAt = (x: number, y: number): string => {
    const cell = buffer.getLine(y - 1)?.getCell(x - 1);
    return cell?.getWidth() === 0 ? "" : cell?.getChars() || " ";
  };
  const continues = (y: number): boolean => {
    const mark = cellAt(cols, y);
    const next = buffer.getLine(y)?.translateToString() ?? "";
    // After an equals sign, an address is the value of a parameter.
    return mark !== " " && (mark === "=" || !/^https?:\/\//i.test(next));
  };
  let [first, last] = [row, row];
  while (first > Math.max(1, row - MOST_ROWS) && continues(first - 1)) first--;
  while (last < Math.min(buffer.length, row + MOST_ROWS) && continues(last)) last++;
  let text = "";
  const places: IBufferCellPosition[] = [];
  for (let y = first; y <= last; y++) {
    for (let x = 1; x <= cols; x++) {
      text += cellAt(x, y);
      while (places.length < text.length) places.push({ x, y });
    }
  }
  return [...text.matchAll(LINK)].flatMap(({ 0: found, index, groups }) => {
    const address = withoutPunctuation(found);
    const [start, end] = [places[index], places[index + address.length - 1]];
    const target = groups?.path ? `${groups.path}:${groups.line}` : address;
    if (!start || !end || start.y > row || row > end.y) return [];
    const pieces = Array.from({ length: end.y - start.y + 1 }, (_, at) => ({
      row:
        buffer
          .getLine(start.y + at - 1)
          ?.translateToString()
          .trimEnd() ?? "",
      part: address
        .split("")
        .filter((_, offset) => places[index + offset]?.y === start.y + at)
        .join(""),
    }));
    return { text: target, range: { start, end }, pieces };
  });
}

/** Whether the pane's history could cut the address at all. */
export function mayEndEarlier({ pieces }: Address): boolean {
  return pieces.slice(1).some(({ row }) => NEW_LINE.test(row));
}

/** Cuts an address where a line has ended at the last column, and returns what is left of it on `row`. */
export function withinLine({ text, range, pieces }: Address, row: number, history: HistoryRow[]): string | undefined {
  const known = history.map((one) => withoutEscapes(one.text).trimEnd());
  const top = known.findLastIndex((_, y) => pieces.every((piece, at) => piece.row === known[y + at]));
  // A row that does not wrap proves little, because zsh and the agents break a long address by themselves.
  const ends = pieces.slice(1).map((next, at) => top >= 0 && !history[top + at]?.wraps && NEW_LINE.test(next.row));
  if (!ends.includes(true)) return text;
  const at = row - range.start.y;
  const [first, last] = [ends.slice(0, at).lastIndexOf(true) + 1, [...ends, true].indexOf(true, at)];
  const line = pieces.slice(first, last + 1).map(({ part }) => part);
  const [found] = line.join("").match(LINK) ?? [];
  return found && withoutPunctuation(found);
}

/** Strips a sentence's closing punctuation from an address, and any closing bracket that the address did not open. */
function withoutPunctuation(found: string): string {
  let address = found;
  for (;;) {
    const mark = address.slice(-1);
    const opener = CLOSERS[mark];
    if (opener ? address.split(opener).length >= address.split(mark).length : !/[.,:;!?'*]/.test(mark)) return address;
    address = address.slice(0, -1);
  }
}
