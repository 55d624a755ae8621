import type { TerminalHistory } from "../terminal.ts";
import { withWraps } from "../wraps.ts";
import type { CellWidths } from "./cell-widths.ts";
import { Format } from "./format.ts";
import { paneCells, selfContained } from "./screen.ts";
import type { Run } from "./script.ts";

/** Reads a pane's screen, and up to `count` rows above it. tmux reads no output between the commands of one line. */
export async function readHistory(run: Run, widths: CellWidths, pane: string, count: number): Promise<TerminalHistory> {
  const format = new Format(["pane_width", "pane_height", "history_size", "alternate_on"]);
  const capture = (flags: string): string[] => ["capture-pane", flags, "-t", pane, "-S", String(-count)];
  const { records, rest } = format.read(
    await run(["display-message", "-p", "-t", pane, format.text], capture("-peN"), capture("-pJ")),
  );
  const { pane_width, pane_height, history_size, alternate_on } = records[0] ?? {};
  const above = Math.min(Number(history_size) || 0, count);
  const lines = rest.split("\n");
  const captured = lines.splice(0, above + (Number(pane_height) || 0));
  const rows = withWraps(await widths.mark(run, selfContained(captured)), lines.join("\n"));
  // The history belongs to the normal screen, and does not lead up to what a full-screen program shows.
  return { width: paneCells(Number(pane_width) || 0), rows: alternate_on === "1" ? rows.slice(above) : rows };
}
