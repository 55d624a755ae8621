import * as v from "valibot";
import { pause } from "../../async/abort.ts";
import type { Machine } from "../../machine/machine.ts";
import { shorten } from "../../protocol/text.ts";
import { MAX_LINE_BYTES } from "../../rpc/frames.ts";
import { readLines } from "../../rpc/lines.ts";
import { TerminalFrame, type TerminalInput, type TerminalRequest } from "../terminal.ts";
import type { HerdrWire } from "./wire.ts";

/** Typed text goes through a process, and pasted text straight to the socket, which could overtake it. */
const HEAD_START_MS = 15;
/** herdr resets a request of much over a megabyte. */
const PASTE_PIECE = 100_000;

/** A line for the standard input of `herdr terminal session control`. */
type TerminalCommand =
  | { type: "terminal.input"; text: string }
  | { type: "terminal.resize"; cols: number; rows: number }
  | { type: "terminal.scroll"; direction: "up" | "down"; lines: number; column: number; row: number };

/** A pane's screen, through herdr's own program: its terminal socket speaks a private, changing format. */
export async function* streamTerminal(
  machine: Machine,
  wire: HerdrWire,
  { pane, cols, rows, control }: TerminalRequest,
  signal: AbortSignal,
  input?: AsyncIterable<TerminalInput>,
): AsyncGenerator<TerminalFrame> {
  const mode = control ? ["control", pane, "--takeover"] : ["observe", pane];
  const argv = ["herdr", "terminal", "session", ...mode, "--cols", String(cols), "--rows", String(rows)];
  const commands = control && input ? commandsOf(input, wire, pane) : undefined;
  let complaint = "";
  async function* printed(): AsyncGenerator<Uint8Array> {
    for await (const output of machine.process.run(
      { argv, env: { HERDR_SOCKET_PATH: wire.socket } },
      signal,
      commands,
    )) {
      if ("stdout" in output) yield output.stdout;
      else if ("stderr" in output) complaint = shorten(new TextDecoder().decode(output.stderr).trim(), 300);
    }
  }
  for await (const line of readLines(printed(), MAX_LINE_BYTES - 1024)) {
    const frame = v.safeParse(TerminalFrame, JSON.parse(line));
    // A newer herdr may tell of other things too.
    if (!frame.success) continue;
    yield frame.output;
    if ("reason" in frame.output) return;
  }
  yield { reason: complaint || "herdr ended the stream" };
}

async function* commandsOf(
  input: AsyncIterable<TerminalInput>,
  wire: HerdrWire,
  pane: string,
): AsyncGenerator<Uint8Array> {
  let typedAt = 0;
  for await (const item of input) {
    if ("paste" in item || "keys" in item) {
      if (performance.now() - typedAt < HEAD_START_MS) await pause(HEAD_START_MS);
      if ("keys" in item) await wire.call("pane.send_keys", { pane_id: pane, keys: item.keys });
      else for (const text of piecesOfPaste(item.paste)) await wire.call("pane.send_input", { pane_id: pane, text });
      continue;
    }
    yield Buffer.from(`${JSON.stringify(commandOf(item))}\n`);
    typedAt = performance.now();
  }
}

function commandOf(item: Exclude<TerminalInput, { paste: string } | { keys: unknown }>): TerminalCommand {
  if ("text" in item) return { type: "terminal.input", text: item.text };
  if ("cols" in item) return { type: "terminal.resize", cols: item.cols, rows: item.rows };
  return { type: "terminal.scroll", direction: item.scroll, lines: item.lines, column: item.column, row: item.row };
}

/** Without escapes, so that the text cannot end the paste and go on as keys. */
function piecesOfPaste(text: string): string[] {
  const plain = text.replaceAll("\x1b", "").toWellFormed();
  return plain.match(new RegExp(`.{1,${PASTE_PIECE}}`, "gsu")) ?? [];
}
