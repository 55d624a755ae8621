import { type Style, screenRuns } from "../../text/ansi.ts";

/** Text that begins at one cell and runs on from there. */
export interface Stretch {
  row: number;
  column: number;
  runs: { text: string; style: Style }[];
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it finds
const MOVE_OR_TEXT = /\x1b\[(\d*);?(\d*)H|([\x0e\x0f])|(\t|[^\x00-\x1f]+)/g;
/** From 3.6, tmux gives a tab as a tab, and not as the spaces that it covers. */
const TAB_WIDTH = 8;
/** What the characters from ` to ~ stand for after a shift to the line-drawing set. */
const LINE_DRAWING = "◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";

/** Reads a stream's first frame. A multiplexer draws each cell of it once, so it takes no terminal to read. */
export function readFirstFrame(frame: string): { stretches: Stretch[]; cursorRow: number } {
  const stretches: Stretch[] = [];
  let [row, column, shifted] = [0, 0, false];
  let stretch: Stretch | undefined;
  for (const { text: drawing, style } of screenRuns(frame)) {
    for (const [, toRow, toColumn, shift, written] of drawing.matchAll(MOVE_OR_TEXT)) {
      if (shift) shifted = shift === "\x0e";
      else if (written === undefined) {
        const [y, x] = [(Number(toRow) || 1) - 1, (Number(toColumn) || 1) - 1];
        if (y !== row || x !== column) stretch = undefined;
        [row, column] = [y, x];
      } else {
        if (!stretch) {
          stretch = { row, column, runs: [] };
          stretches.push(stretch);
        }
        const shown = written === "\t" ? " ".repeat(TAB_WIDTH - (column % TAB_WIDTH)) : written;
        const cells = [...shown];
        const text = style.concealed ? " ".repeat(cells.length) : shifted ? asLines(shown) : shown;
        const last = stretch.runs.at(-1);
        if (last?.style === style) last.text += text;
        else stretch.runs.push({ text, style });
        column += cells.length;
      }
    }
  }
  return { stretches, cursorRow: row };
}

function asLines(text: string): string {
  return text.replace(/[`-~]/g, (character) => LINE_DRAWING.charAt(character.charCodeAt(0) - 0x60));
}
