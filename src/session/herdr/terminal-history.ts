import { withoutEscapes } from "../../text/cells.ts";
import { MOST_CELLS, type TerminalHistory } from "../terminal.ts";
import { withWraps } from "../wraps.ts";
import { markHerdrCells } from "./terminal-cells.ts";
import type { HerdrWire } from "./wire.ts";

/** Reads a pane's latest rows. herdr gives at most 1,000, and leaves out the blank ones at the end. */
export async function readHistory(wire: HerdrWire, pane_id: string, lines: number): Promise<TerminalHistory> {
  // Asked for plain text, herdr may turn the wheel in an agent's program to read more. For `ansi` it never does.
  const read = async (source: "recent" | "recent_unwrapped"): Promise<string> =>
    (await wire.call("pane.read", { pane_id, source, lines, format: "ansi" })).read.text.replaceAll("\r\n", "\n");
  const joined = await read("recent_unwrapped");
  const rows = (await read("recent")).split("\n", lines);
  // herdr does not tell a pane's width, but a row that wraps has it.
  const width = Math.max(1, ...rows.map((row) => Bun.stringWidth(withoutEscapes(row))));
  return { width: Math.min(width, MOST_CELLS), rows: withWraps(rows.map(markHerdrCells), joined) };
}
