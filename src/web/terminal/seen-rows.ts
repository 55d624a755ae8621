import type { IBufferCell, Terminal } from "@xterm/xterm";
import type { TerminalHistory } from "../../session/terminal.ts";
import { markedCell } from "../../text/cells.ts";

/** Reads the rows in view back out of xterm.js, in the form of a history. Its width is that of the longest row. */
export function seenRows({ buffer, cols, rows }: Pick<Terminal, "buffer" | "cols" | "rows">): TerminalHistory {
  const seen: TerminalHistory = { width: 1, rows: [] };
  for (let y = 0; y < rows; y++) {
    const line = buffer.active.getLine(buffer.active.viewportY + y);
    let [text, style] = ["", ""];
    for (let x = 0; x < cols; x++) {
      const cell = line?.getCell(x);
      if (!cell?.getWidth()) continue;
      const cellStyle = styleEscape(cell);
      text +=
        (cellStyle === style ? "" : cellStyle) + markedCell({ text: cell.getChars() || " ", width: cell.getWidth() });
      style = cellStyle;
      if (cell.getChars().trim()) seen.width = Math.max(seen.width, x + cell.getWidth());
    }
    seen.rows.push({ text: `\x0f${text}`, wraps: false });
  }
  return seen;
}

function styleEscape(cell: IBufferCell): string {
  const codes = [
    cell.isBold() && 1,
    cell.isDim() && 2,
    cell.isItalic() && 3,
    cell.isUnderline() && 4,
    cell.isInverse() && 7,
    cell.isInvisible() && 8,
    cell.isStrikethrough() && 9,
    !cell.isFgDefault() && `38;${colourCodes(cell.getFgColor(), cell.isFgRGB())}`,
    !cell.isBgDefault() && `48;${colourCodes(cell.getBgColor(), cell.isBgRGB())}`,
  ];
  return `\x1b[0;${codes.filter(Boolean).join(";")}m`;
}

function colourCodes(colour: number, isRgb: boolean): string {
  return isRgb ? `2;${colour >> 16};${(colour >> 8) & 255};${colour & 255}` : `5;${colour}`;
}
