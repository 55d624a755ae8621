import { Changes } from "../../async/changes.ts";
import { messageOf } from "../../protocol/errors.ts";
import { Deliveries, InputRefused } from "../deliveries.ts";
import type { TerminalFrame, TerminalInput } from "../terminal.ts";
import type { ControlClient } from "./control-client.ts";
import { paste, writeBytes } from "./keys.ts";
import { paint } from "./paint.ts";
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

/** A value that equals no captured row, and so forces a redraw. */
const UNKNOWN_ROW = "\n";

/** One window's view of a pane. Its history is scrolled here, so the pane itself never enters copy mode. */
export class TmuxTerminal {
  private readonly changes = new Changes();
  private readonly deliveries = new Deliveries();
  private screen?: CapturedScreen;
  /** The first line in view while scrolled back, counted from the history's start so that new output moves nothing. */
  private top?: number;

  constructor(
    private readonly client: ControlClient,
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
    let scrolledBack = false;
    try {
      for await (const echo of this.client.watch(this.pane, this.changes, AbortSignal.any([signal, fed.signal]))) {
        const part = this.partInView();
        let before = this.screen;
        // The echo is drawn at once, because a capture takes another round trip. The capture then redraws the row.
        if (echo && before?.cursor && !scrolledBack) {
          yield frameOf(`\x1b[0m${echo}`, before);
          before = { ...before, rows: before.rows.with(before.cursor.y, UNKNOWN_ROW) };
        }
        const screen = await readScreen(this.client.run, this.pane, part);
        this.screen = screen;
        // Input starts only after the first capture, because what a key means depends on the modes.
        if (!before && input) this.feed(input).then(stop, stop);
        if (part && before?.history !== screen.history) this.changes.announce();
        const drawing = paint(screen, before);
        if (drawing) yield frameOf(drawing, screen);
        if (scrolledBack !== (part !== undefined)) {
          scrolledBack = !scrolledBack;
          yield { scrolledBack };
        }
      }
    } catch (error) {
      yield { reason: messageOf(error) };
    }
  }

  private partInView(): [number, number] | undefined {
    const { top, screen } = this;
    if (top === undefined || !screen || top >= screen.history || screen.alternate) return undefined;
    return [top - screen.history, top - screen.history + screen.height - 1];
  }

  private async feed(input: AsyncIterable<TerminalInput>): Promise<void> {
    let count = 0;
    for await (const item of input) {
      const sent = this.deliveries.watch(item, confirmed(this.send(item, this.screen as CapturedScreen)));
      if (++count % KEYS_UNDER_WAY === 0 || "paste" in item) await sent;
    }
  }

  private async send(item: TerminalInput, screen: CapturedScreen): Promise<void> {
    // The pane keeps its size, and the page writes the mouse reports itself once a frame has asked for them.
    if ("cols" in item || "mouse" in item) return;
    const { client, pane } = this;
    const type = (text: string): Promise<void> => writeBytes(client.run, pane, Buffer.from(text));
    const arrow = (key: keyof typeof ARROWS): string => `\x1b${screen.applicationArrows ? "O" : "["}${ARROWS[key]}`;
    if ("scroll" in item) {
      // The alternate screen has no history, and terminals turn the wheel into arrow keys there.
      if (screen.alternate) return type(arrow(item.scroll).repeat(item.lines));
      const top = Math.max((this.top ?? screen.history) + (item.scroll === "up" ? -item.lines : item.lines), 0);
      return this.scrollTo(top < screen.history ? top : undefined);
    }
    this.scrollTo(undefined);
    client.expectEcho(pane);
    if ("paste" in item) return paste(client.run, pane, item.paste);
    if ("bytes" in item) return writeBytes(client.run, pane, Buffer.from(item.bytes, "base64"));
    return type("keys" in item ? item.keys.map(arrow).join("") : (TMUX_KEYS.get(item.text) ?? item.text));
  }

  private scrollTo(top: number | undefined): void {
    if (top === this.top) return;
    this.top = top;
    this.changes.announce();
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

function frameOf(drawing: string, { width, height }: CapturedScreen): TerminalFrame {
  return { bytes: Buffer.from(drawing).toString("base64"), width, height };
}
