import { isAscii } from "node:buffer";
import * as v from "valibot";
import { pause } from "../../async/abort.ts";
import { Changes } from "../../async/changes.ts";
import { interleave } from "../../async/interleave.ts";
import type { Machine } from "../../machine/machine.ts";
import { shorten } from "../../protocol/text.ts";
import { MAX_LINE_BYTES } from "../../rpc/frames.ts";
import { readLines } from "../../rpc/lines.ts";
import { Deliveries } from "../deliveries.ts";
import { TerminalFrame, type TerminalInput, type TerminalRequest } from "../terminal.ts";
import { markHerdrCells } from "./terminal-cells.ts";
import { TerminalWriter } from "./terminal-input.ts";
import type { HerdrWire } from "./wire.ts";

const SCROLL_CHECK_MS = 250;
/** The pauses between the requests that wake herdr for a new stream. */
const WAKING_MS = [4, 4, 4, 4, 8, 8, 16, 32, 64];
const KEPT_COMPLAINT = 2000;
const FullFrame = v.object({ full: v.literal(true) });

/** Streams a pane's screen through herdr's own program, because its terminal socket has a private, changing format. */
export async function* streamTerminal(
  machine: Machine,
  wire: HerdrWire,
  request: TerminalRequest,
  signal: AbortSignal,
  input?: AsyncIterable<TerminalInput>,
): AsyncGenerator<TerminalFrame> {
  const { pane, cols, rows, control } = request;
  const mode = control ? ["control", pane, "--takeover"] : ["observe", pane];
  const argv = ["herdr", "terminal", "session", ...mode, "--cols", String(cols), "--rows", String(rows)];
  const deliveries = new Deliveries();
  const writer = new TerminalWriter(wire, request, deliveries);
  const drawn = new Changes();
  const ended = new AbortController();
  const running = AbortSignal.any([signal, ended.signal]);
  const answered = new AbortController();
  let complaint = "";

  async function* printed(): AsyncGenerator<Uint8Array> {
    const commands = control && input ? writer.lines(input) : undefined;
    const launch = { argv, env: { HERDR_SOCKET_PATH: wire.socket } };
    for await (const output of machine.process.run(launch, running, commands)) {
      if ("stdout" in output) yield output.stdout;
      else if ("stderr" in output)
        complaint = (complaint + new TextDecoder().decode(output.stderr)).slice(-KEPT_COMPLAINT);
    }
  }

  async function* frames(): AsyncGenerator<TerminalFrame> {
    for await (const line of readLines(printed(), MAX_LINE_BYTES - 1024)) {
      answered.abort();
      const message: unknown = JSON.parse(line);
      if (v.is(FullFrame, message)) writer.sawFullFrame();
      const frame = v.safeParse(TerminalFrame, message);
      // A newer herdr may send other messages too. Only ovvi may say that input was lost.
      if (!frame.success || "lost" in frame.output) continue;
      yield "bytes" in frame.output ? { ...frame.output, bytes: withCellMarks(frame.output.bytes) } : frame.output;
      if ("reason" in frame.output) return;
      // This comes after the yield, so that asking about the scroll position does not hold up the frame.
      drawn.announce();
    }
    yield { reason: shorten(lastWords(complaint), 300) || "herdr ended the stream" };
  }

  try {
    void wakeHerdr(wire, pane, AbortSignal.any([running, answered.signal]));
    yield* deliveries.among(interleave(frames(), scrollChanges(wire, pane, drawn.follow(running), running)));
  } finally {
    ended.abort();
  }
}

function withCellMarks(base64: string): string {
  const bytes = Buffer.from(base64, "base64");
  return isAscii(bytes) ? base64 : Buffer.from(markHerdrCells(bytes.toString())).toString("base64");
}

/** An idle herdr looks for a new stream only every 250 ms, and after each request. */
async function wakeHerdr(wire: HerdrWire, pane: string, signal: AbortSignal): Promise<void> {
  for (const ms of WAKING_MS) {
    if (!(await pause(ms, signal))) return;
    wire.call("pane.get", { pane_id: pane }).catch(() => {});
  }
}

/** herdr 0.8 complains of each mouse event and goes on, so only what follows that can be why a stream ended. */
function lastWords(complaint: string): string {
  return complaint.replace(/^.*input ignored[^\n]*/s, "").trim();
}

/** Asks herdr after each draw whether the pane is scrolled back, as frames do not say. An idle pane costs nothing. */
async function* scrollChanges(
  wire: HerdrWire,
  pane: string,
  draws: AsyncIterable<void>,
  signal: AbortSignal,
): AsyncGenerator<TerminalFrame> {
  let scrolledBack = false;
  for await (const _ of draws) {
    // If the pane has gone, the frames say so.
    const reply = await wire.call("pane.get", { pane_id: pane }).catch(() => undefined);
    if (reply && Boolean(reply.pane.scroll?.offset_from_bottom) !== scrolledBack) {
      scrolledBack = !scrolledBack;
      yield { scrolledBack };
    }
    await pause(SCROLL_CHECK_MS, signal);
  }
}
