import { MOST_CELLS } from "../terminal.ts";
import type { CellWidths } from "./cell-widths.ts";
import { Format } from "./format.ts";
import type { Run } from "./script.ts";

const FIELDS = [
  ...["pane_width", "pane_height", "alternate_on", "cursor_x", "cursor_y", "cursor_flag"],
  ...["keypad_cursor_flag", "keypad_flag", "mouse_standard_flag", "mouse_button_flag", "mouse_all_flag"],
  "mouse_sgr_flag",
] as const;

/** What a pane shows, and the modes that its program has set. */
export interface CapturedScreen {
  width: number;
  height: number;
  /** The rows, each with all the escapes that it needs, whatever was drawn before it. */
  rows: string[];
  alternate: boolean;
  /** The cursor's position, which is absent while the cursor is hidden. */
  cursor?: { x: number; y: number };
  applicationArrows: boolean;
  applicationKeypad: boolean;
  /** The number of the mode in which the program reads the mouse. */
  mouse?: 1000 | 1002 | 1003;
  sgrMouse: boolean;
}

export async function readScreen(run: Run, widths: CellWidths, pane: string): Promise<CapturedScreen> {
  const format = new Format(FIELDS);
  const { records, rest } = format.read(
    await run(["display-message", "-p", "-t", pane, format.text], ["capture-pane", "-peN", "-t", pane]),
  );
  const value = (field: (typeof FIELDS)[number]): number => Number(records[0]?.[field]) || 0;
  const [width, height] = [paneCells(value("pane_width")), paneCells(value("pane_height"))];
  const dragging = value("mouse_all_flag") ? 1003 : value("mouse_button_flag") ? 1002 : undefined;
  return {
    width,
    height,
    rows: await widths.mark(run, selfContained(rest.split("\n", height))),
    alternate: value("alternate_on") === 1,
    cursor: value("cursor_flag") ? { x: value("cursor_x"), y: value("cursor_y") } : undefined,
    applicationArrows: value("keypad_cursor_flag") === 1,
    applicationKeypad: value("keypad_flag") === 1,
    mouse: dragging ?? (value("mouse_standard_flag") ? 1000 : undefined),
    sgrMouse: value("mouse_sgr_flag") === 1,
  };
}

export function paneCells(count: number): number {
  return Math.min(Math.max(count, 1), MOST_CELLS);
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it finds
const STYLE = /\x1b\[([\d;:]*)m|[\x0e\x0f]/g;

/** A capture sets a style only where it changes, so a line can depend on those above it. */
export function selfContained(lines: string[]): string[] {
  const styles = new Map<string, string>();
  let characterSet = "\x0f";
  return lines.map((line) => {
    const start = characterSet + [...styles.values()].join("");
    for (const [sequence, codes] of line.matchAll(STYLE)) {
      if (codes === undefined) characterSet = sequence;
      else {
        if (/^0?(;|$)/.test(codes)) styles.clear();
        // The sequence moves to the end, so that it wins over an earlier sequence that it contradicts.
        styles.delete(styleKey(codes));
        styles.set(styleKey(codes), sequence);
      }
    }
    return start + line;
  });
}

/** Returns the key for a style. A colour replaces the last colour of its kind, but attributes add up until a reset. */
function styleKey(codes: string): string {
  if (/^[39]\d(;|$)/.test(codes)) return "foreground";
  if (/^(4|10)\d(;|$)/.test(codes)) return "background";
  return /^5[89](;|$)/.test(codes) ? "underline" : codes;
}
