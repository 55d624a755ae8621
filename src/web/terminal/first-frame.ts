import { type Style, styledRuns } from "../../text/ansi.ts";

/** Text that begins at one cell and runs on from there. */
export interface Stretch {
  row: number;
  column: number;
  runs: { text: string; style: Style }[];
}

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: they are what these find
/** Links, modes and erasures: every escape but a style and a move of the cursor. */
const UNDRAWN = /\x1b(?:\][^\x07\x1b]*(?:\x07|\x1b\\)|\[(?![\d;:]*m|[\d;]*H)[0-?]*[ -/]*[@-~]|[()].)/g;
const MOVE_OR_TEXT = /\x1b\[(\d*);?(\d*)H|([\x0e\x0f])|([^\x00-\x1f]+)/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: they are what these find
/** What the characters from ` to ~ stand for after a shift to the line-drawing set. */
const LINE_DRAWING = "◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";

/** Reads a stream's first frame. A multiplexer draws each cell of it once, so it takes no terminal to read. */
export function readFirstFrame(frame: string): { stretches: Stretch[]; cursorRow: number } {
  const stretches: Stretch[] = [];
  let [row, column, shifted] = [0, 0, false];
  let stretch: Stretch | undefined;
  for (const { text: drawing, style } of styledRuns(frame.replace(UNDRAWN, ""))) {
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
        const cells = [...written];
        const text = style.concealed ? " ".repeat(cells.length) : shifted ? asLines(written) : written;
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
