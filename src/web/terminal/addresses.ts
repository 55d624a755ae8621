import type { IBuffer, IBufferCellPosition, IBufferRange } from "@xterm/xterm";
import { FILE_LINE_IN_TEXT } from "../../text/file-line.ts";

const ADDRESS = /https?:\/\/[^\s"<>`\u2500-\u259f\u3000-\u303f\uff00-\uffef]+/;
const TRACEBACK_LINE = /(?<=File )"(?<path>[^"<]{1,300})", line (?<line>\d+)/;
const LINK = new RegExp([ADDRESS, TRACEBACK_LINE, FILE_LINE_IN_TEXT].map(({ source }) => source).join("|"), "giu");
const CLOSERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };
/** How far an address is followed above and below the row asked about. */
const MOST_ROWS = 30;

/**
 * Returns the plain addresses and file lines that touch a row. Rows and columns count from 1. Frames do not say which
 * rows have wrapped, so a row that is full to its last column is taken to continue in the next, unless that begins
 * an address of its own.
 */
export function addressesAt(buffer: IBuffer, cols: number, row: number): { text: string; range: IBufferRange }[] {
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
    return start && end && start.y <= row && row <= end.y ? { text: target, range: { start, end } } : [];
  });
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
