import { Changes } from "../../async/changes.ts";
import { messageOf } from "../../protocol/errors.ts";
import { Deliveries, InputRefused } from "../deliveries.ts";
import type { TerminalFrame, TerminalInput } from "../terminal.ts";
import type { CellWidths } from "./cell-widths.ts";
import type { ControlClient } from "./control-client.ts";
import { paste, writeBytes } from "./keys.ts";
import { isFull, paint } from "./paint.ts";
import { TmuxRefusal } from "./replies.ts";
import { type CapturedScreen, readScreen } from "./screen.ts";
import { ANSWER_MS } from "./server.ts";

const ARROWS = { up: "A", down: "B", right: "C", left: "D" };
/** xterm.js writes Home and End as xterm does, and a program in tmux expects them as tmux does. */
const TMUX_KEYS = new Map([
  ["\x1b[H", "\x1b[1~"],
  ["\x1bOH", "\x1b[1~"],
  ["\x1b[F", "\x1b[4~"],
  ["\x1bOF", "\x1b[4~"],
]);
/** Up to this many keys are sent without waiting for one another's round trips. */
const KEYS_UNDER_WAY = 32;
/** A capture would take the processor from the browser, so it lets an echo be drawn first, unless more is printed. */
const ECHO_MS = 5;

/** A value that equals no captured row, and so forces a redraw. */
const UNKNOWN_ROW = "\n";

/** One window's view of a pane. Its history is scrolled in the page, so the pane itself never enters copy mode. */
export class TmuxTerminal {
  private readonly changes = new Changes();
  private readonly deliveries = new Deliveries();
  private screen?: CapturedScreen;
  private owesFullFrame = false;

  constructor(
    private readonly client: ControlClient,
    private readonly widths: CellWidths,
    private readonly pane: string,
  ) {}

  /** Yields the pane's frames. The stream ends when the input does, as herdr's does. */
  frames(signal: AbortSignal, input?: AsyncIterable<TerminalInput>): AsyncGenerator<TerminalFrame> {
    return this.deliveries.among(this.drawings(signal, input));
  }

  /** Captures each frame only after the last was consumed, so a pane that prints fast costs no memory. */
  private async *drawings(signal: AbortSignal, input?: AsyncIterable<TerminalInput>): AsyncGenerator<TerminalFrame> {
    const fed = new AbortController();
    const stop = (): void => fed.abort();
    try {
      for await (const echo of this.client.watch(this.pane, this.changes, AbortSignal.any([signal, fed.signal]))) {
        let before = this.owesFullFrame ? undefined : this.screen;
        this.owesFullFrame = false;
        // The echo is drawn at once, because a capture takes another round trip. The capture then redraws the row.
        if (echo && before?.cursor) {
          yield frameOf(`\x1b[0m${echo}`, before);
          before = { ...before, rows: before.rows.with(before.cursor.y, UNKNOWN_ROW) };
          await this.changes.next(signal, ECHO_MS);
        }
        const screen = await readScreen(this.client.run, this.widths, this.pane);
        const isFirst = !this.screen;
        this.screen = screen;
        // Input starts only after the first capture, because what a key means depends on the modes.
        if (isFirst && input) this.feed(input).then(stop, stop);
        const drawing = paint(screen, before);
        if (drawing) yield frameOf(drawing, screen, isFull(screen, before));
      }
    } catch (error) {
      yield { reason: messageOf(error) };
    }
  }

  private async feed(input: AsyncIterable<TerminalInput>): Promise<void> {
    let count = 0;
    for await (const item of input) {
      const sent = this.deliveries.watch(item, confirmed(this.send(item, this.screen as CapturedScreen)));
      if (++count % KEYS_UNDER_WAY === 0 || "paste" in item) await sent;
    }
  }

  private async send(item: TerminalInput, screen: CapturedScreen): Promise<void> {
    // The page writes the mouse reports itself, once a frame has asked for them.
    if ("mouse" in item) return;
    if ("cols" in item) {
      this.owesFullFrame = true;
      return this.changes.announce();
    }
    const { client, pane } = this;
    const type = (text: string): Promise<void> => writeBytes(client.run, pane, Buffer.from(text));
    const arrow = (key: keyof typeof ARROWS): string => `\x1b${screen.applicationArrows ? "O" : "["}${ARROWS[key]}`;
    // The alternate screen has no history, and terminals turn the wheel into arrow keys there.
    if ("scroll" in item) return screen.alternate ? type(arrow(item.scroll).repeat(item.lines)) : undefined;
    client.expectEcho(pane);
    if ("paste" in item) return paste(client.run, pane, item.paste);
    if ("bytes" in item) return writeBytes(client.run, pane, Buffer.from(item.bytes, "base64"));
    return type("keys" in item ? item.keys.map(arrow).join("") : (TMUX_KEYS.get(item.text) ?? item.text));
  }
}

/** Adds a deadline to a send. A control client's commands have none, because a late command still runs in its turn. */
function confirmed(sending: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`tmux gave no answer within ${ANSWER_MS / 1000} s`)), ANSWER_MS);
    sending
      .then(resolve, (error: unknown) =>
        reject(error instanceof TmuxRefusal ? new InputRefused("none", error.message) : error),
      )
      .finally(() => clearTimeout(timer));
  });
}

function frameOf(drawing: string, { width, height, alternate }: CapturedScreen, full = false): TerminalFrame {
  return { bytes: Buffer.from(drawing).toString("base64"), width, height, full, scrollsInPage: !alternate };
}
