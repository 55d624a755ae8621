import * as v from "valibot";

/** The first line on the stream socket. That socket's format is the stand-in's own: only its CLI speaks it. */
export type Attach = { mode: "observe" | "control"; target: string; cols: number; rows: number; takeover: boolean };

const cell = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(65535));
const positive = v.pipe(cell, v.minValue(1));

export const StreamCommand = v.pipe(
  v.variant("type", [
    v.object({
      type: v.literal("terminal.input"),
      text: v.nullish(v.string()),
      bytes: v.nullish(v.pipe(v.string(), v.base64())),
    }),
    v.object({ type: v.literal("terminal.resize"), cols: positive, rows: positive }),
    v.object({
      type: v.literal("terminal.scroll"),
      direction: v.picklist(["up", "down"]),
      lines: positive,
      column: v.nullish(cell),
      row: v.nullish(cell),
    }),
    v.object({ type: v.literal("terminal.release") }),
  ]),
  v.check(
    (command) => command.type !== "terminal.input" || command.text == null || command.bytes == null,
    "text and bytes exclude each other",
  ),
);
export type StreamCommand = v.InferOutput<typeof StreamCommand>;
