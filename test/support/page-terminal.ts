import { Terminal } from "@xterm/headless";
import { followCellMarks } from "../../src/web/terminal/marked-cells.ts";

/** An xterm.js with no browser, which has drawn these escapes with the page's widths. */
export async function pageTerminal(cols: number, rows: number, escapes: string) {
  const terminal = new Terminal({ cols, rows, scrollback: 20_000, allowProposedApi: true });
  followCellMarks(terminal);
  await new Promise<void>((done) => terminal.write(escapes, done));
  return terminal;
}

/** The lines of all its rows, joined where they wrap, as a selection of them is. */
export function linesOf({ buffer: { active } }: Terminal) {
  let text = "";
  for (let y = 0; y < active.length; y++) {
    const line = active.getLine(y);
    text += (y === 0 || line.isWrapped ? "" : "\n") + line.translateToString(true);
  }
  return text
    .trimEnd()
    .split("\n")
    .map((line) => line.trimEnd());
}

/** The column of the last cell in a row that holds that character. */
export function columnOf({ buffer, cols }: Terminal, y: number, character: string) {
  const line = buffer.active.getLine(y);
  return Array.from({ length: cols }, (_, x) => line.getCell(x).getChars()).lastIndexOf(character);
}

/** Each of these meets the edge of a pane of 80 columns in another way. */
export const LONG_LINES = [
  `curl ${"--header=0123456789 ".repeat(9)}https://a.test/`,
  `${"a".repeat(79)} space before the wrap`,
  `${"b".repeat(80)} space after the wrap`,
  `${"c".repeat(77)}      spaces around the wrap`,
  "d".repeat(80),
  "the row above is full, and did not wrap",
  "",
  `${"e".repeat(79)}界 did not fit`,
  `${"界".repeat(45)}🥲`,
  `f${" ".repeat(170)}a blank row within a line`,
];

export const EMOJI = [
  ..."🥲🫠界☝",
  "👨‍👩‍👧",
  "👨‍👩‍👧‍👦",
  "❤️",
  "1️⃣",
  "🇩🇪",

  "👍🏽",

  "🧑🏽‍💻",
  "🏳️‍🌈",
  "e\u0301",
  "\u1112\u1161\u11ab",
];
