import type { IBufferCell } from "@xterm/headless";
import type { Screen, Size } from "./screen.ts";

/** `text` is empty in the right half of a wide character. */
type Cell = { text: string; style: string; link?: string };

const CSI = "\x1b[";
const BLANK: Cell = { text: " ", style: "0;39;49" };

function colour(base: number, rgb: boolean, palette: boolean, value: number): string {
  if (rgb) return `${base + 8};2;${value >> 16};${(value >> 8) & 255};${value & 255}`;
  return palette ? `${base + 8};5;${value}` : `${base + 9}`;
}

function styleOf(cell: IBufferCell): string {
  if (cell.isAttributeDefault()) return BLANK.style;
  return [
    "0",
    cell.isBold() && "1",
    cell.isDim() && "2",
    cell.isItalic() && "3",
    cell.isUnderline() && "4",
    cell.isBlink() && "5",
    cell.isInverse() && "7",
    cell.isInvisible() && "8",
    cell.isStrikethrough() && "9",
    colour(30, cell.isFgRGB(), cell.isFgPalette(), cell.getFgColor()),
    colour(40, cell.isBgRGB(), cell.isBgPalette(), cell.getBgColor()),
  ]
    .filter(Boolean)
    .join(";");
}

/** xterm.js has no public way to read a cell's OSC 8 link. */
function linkOf(screen: Screen, cell): string | undefined {
  if (!cell.hasExtendedAttrs()) return undefined;
  return screen.xterm._core._oscLinkService.getLinkData(cell.extended.urlId)?.uri;
}

/** The top left of the screen at the viewer's size, padded where the pane is smaller. */
function crop(screen: Screen, { cols, rows }: Size): Cell[] {
  const buffer = screen.xterm.buffer.active;
  const scratch = buffer.getNullCell();
  const cells: Cell[] = [];
  for (let y = 0; y < rows; y++) {
    const line = y < screen.xterm.rows ? buffer.getLine(buffer.viewportY + y) : undefined;
    for (let x = 0; x < cols; x++) {
      const cell = x < screen.xterm.cols ? line?.getCell(x, scratch) : undefined;
      if (!cell || x + cell.getWidth() > cols) cells.push(BLANK);
      else
        cells.push({
          text: cell.getWidth() === 0 ? "" : cell.getChars() || " ",
          style: styleOf(cell),
          link: linkOf(screen, cell),
        });
    }
  }
  return cells;
}

function paint(cells: Cell[], before: Cell[], cols: number): string {
  let bytes = "";
  let style = "";
  let penAt = -1;
  cells.forEach((cell, at) => {
    if (
      !cell.text ||
      (cell.text === before[at]?.text && cell.style === before[at].style && cell.link === before[at].link)
    )
      return;
    if (at !== penAt || at % cols === 0) bytes += `${CSI}${Math.floor(at / cols) + 1};${(at % cols) + 1}H`;
    if (cell.style !== style) bytes += `${CSI}${cell.style}m`;
    bytes += cell.link ? `\x1b]8;;${cell.link}\x1b\\${cell.text}\x1b]8;;\x1b\\` : cell.text;
    style = cell.style;
    // herdr does not trust a terminal to know the width of anything but ASCII.
    penAt = /^[ -~]$/.test(cell.text) ? at + 1 : -1;
  });
  return bytes && `${bytes}${CSI}0m`;
}

/** One viewer's frames: a full one first and after each resize, otherwise the cells that changed. */
export class Frames {
  private seq = 0;
  private cells: Cell[] = [];
  private cursor = { place: "", shown: false };

  constructor(private size: Size) {}

  resize({ cols, rows }: Size) {
    this.size = { cols, rows };
    this.cells = [];
  }

  next(screen: Screen) {
    const { cols, rows } = this.size;
    const cells = crop(screen, this.size);
    const painted = paint(cells, this.cells, cols);
    const cursor = this.cursorOn(screen);
    if (!painted && Bun.deepEquals(cursor, this.cursor)) return undefined;

    const full = this.cells.length === 0;
    const clear = this.seq === 0 ? `${CSI}2J` : "";
    const placed = `${cursor.place}${CSI}?25${cursor.shown ? "h" : "l"}`;
    const bytes = Buffer.from(`${CSI}?2026h${CSI}?25l${clear}${painted}${placed}${CSI}?2026l`).toString("base64");
    this.cells = cells;
    this.cursor = cursor;
    return { bytes, encoding: "ansi", full, height: rows, seq: ++this.seq, type: "terminal.frame", width: cols };
  }

  private cursorOn(screen: Screen) {
    const { cursorX, cursorY, baseY, viewportY } = screen.xterm.buffer.active;
    const x = Math.min(cursorX, screen.xterm.cols - 1);
    if (baseY !== viewportY || x >= this.size.cols || cursorY >= this.size.rows) {
      return { place: this.cursor.place, shown: false };
    }
    return { place: `${CSI}${cursorY + 1};${x + 1}H`, shown: screen.cursorShown };
  }
}
