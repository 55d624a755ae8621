import * as v from "valibot";

export const MOST_CELLS = 1000;

const cells = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MOST_CELLS));
const cell = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(MOST_CELLS));

export const TerminalRequest = v.object({
  /** The pane's id goes on a command line, where it must not read as an option. */
  pane: v.pipe(v.string(), v.regex(/^[^\s-]\S*$/)),
  cols: cells,
  rows: cells,
  /** Whether the stream takes input. If so, it also resizes the pane, unless the session `keepsSize`. */
  control: v.boolean(),
});
export type TerminalRequest = v.InferOutput<typeof TerminalRequest>;

/** A mouse event, for a session whose frames carry no modes. It reaches only a program that reads the mouse. */
const MouseInput = v.object({
  mouse: v.picklist(["down", "drag", "up"]),
  button: v.picklist(["left", "middle", "right"]),
  column: cell,
  row: cell,
  ctrl: v.boolean(),
  alt: v.boolean(),
});
export type MouseInput = v.InferOutput<typeof MouseInput>;

export const TerminalInput = v.union([
  v.object({ text: v.string() }),
  /** Base64 carries input that is not text, which is the oldest form of mouse report. */
  v.object({ bytes: v.pipe(v.string(), v.base64()) }),
  MouseInput,
  /** The session encodes pastes and arrow keys, because only it knows the modes that the program has set. */
  v.object({ paste: v.string() }),
  v.object({ keys: v.array(v.picklist(["up", "down", "left", "right"])) }),
  v.object({ scroll: v.picklist(["up", "down"]), lines: cells, column: cell, row: cell }),
  /** Every session answers a size with a full frame, even if the pane keeps the size that it has. */
  v.object({ cols: cells, rows: cells }),
]);
export type TerminalInput = v.InferOutput<typeof TerminalInput>;

/** Escape sequences, in base64, that draw the whole screen or what changed on it; or why the stream ends. */
export const TerminalFrame = v.union([
  v.object({
    bytes: v.string(),
    width: cells,
    height: cells,
    /** The frame draws the whole screen, whatever was drawn before. */
    full: v.optional(v.boolean()),
    /** The session has no use for the wheel on this screen, so the page scrolls its own copy of the history. */
    scrollsInPage: v.optional(v.boolean()),
  }),
  /** The frames now show the history in place of the latest output, or no longer do. */
  v.object({ scrolledBack: v.boolean() }),
  /** A message for the person about a paste or a key that failed on its way to the pane. The stream goes on. */
  v.object({ lost: v.string() }),
  v.object({ reason: v.string() }),
]);
export type TerminalFrame = v.InferOutput<typeof TerminalFrame>;

export const HistoryRequest = v.object({
  pane: TerminalRequest.entries.pane,
  rows: v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(10_000)),
});

export interface HistoryRow {
  /** The row with all the escapes that it needs. */
  text: string;
  /** Whether the row's line goes on in the next row. */
  wraps: boolean;
}

/** A pane's latest rows, which end with its screen. */
export interface TerminalHistory {
  width: number;
  rows: HistoryRow[];
}
