import { type Deliveries, InputRefused } from "../deliveries.ts";
import type { MouseInput, TerminalInput, TerminalRequest } from "../terminal.ts";
import { HerdrRefusal, type HerdrWire } from "./wire.ts";

/** herdr refuses input of over a megabyte. */
const PASTE_PIECE = 100_000;
/** The bits of a mouse event's modifiers. */
const [CTRL, ALT] = [2, 4];

type BySocket = { keys: unknown } | { paste: unknown };

/** A line for the standard input of `herdr terminal session control`. */
type TerminalCommand =
  | { type: "terminal.input"; text: string }
  | { type: "terminal.input"; bytes: string }
  | {
      type: "terminal.mouse";
      action: MouseInput["mouse"];
      button: string;
      column: number;
      row: number;
      modifiers: number;
    }
  | { type: "terminal.resize"; cols: number; rows: number }
  | { type: "terminal.scroll"; direction: "up" | "down"; lines: number; column: number; row: number };

/**
 * Sends the person's input to a pane, in order. It goes through herdr's program, except for arrows and pastes, which
 * only herdr's socket encodes for the pane's mode. The program confirms nothing, but it answers any resize with a full
 * frame, even at the same size, so that frame shows that all earlier input has arrived.
 */
export class TerminalWriter {
  /** Resolves at the next full frame, which answers a resize or starts the stream. */
  private fullFrame = Promise.withResolvers<void>();

  constructor(
    private readonly wire: HerdrWire,
    private readonly request: TerminalRequest,
    private readonly deliveries: Deliveries,
  ) {}

  sawFullFrame(): void {
    this.fullFrame.resolve();
  }

  async *lines(input: AsyncIterable<TerminalInput>): AsyncGenerator<Uint8Array> {
    let { cols, rows } = this.request;
    let unconfirmed = false;
    for await (const item of input) {
      if ("keys" in item || "paste" in item) {
        // Input through the program scrolls the pane back to the bottom, but keys sent to the socket do not.
        yield jsonLine({ type: "terminal.input", text: "" });
        if (unconfirmed) yield await this.resize(cols, rows);
        await this.fullFrame.promise;
        await this.deliveries.watch(item, this.sendBySocket(item));
      } else if ("cols" in item) {
        ({ cols, rows } = item);
        yield await this.resize(cols, rows);
      } else yield jsonLine(terminalCommand(item));
      unconfirmed = !("keys" in item || "paste" in item || "cols" in item);
    }
  }

  private async sendBySocket(item: Extract<TerminalInput, BySocket>): Promise<void> {
    const pane_id = this.request.pane;
    let arrived: InputRefused["arrived"] = "none";
    try {
      if ("keys" in item) await this.wire.call("pane.send_keys", { pane_id, keys: item.keys });
      else {
        for (const text of pastePieces(item.paste)) {
          await this.wire.call("pane.send_input", { pane_id, text });
          arrived = "part";
        }
      }
    } catch (error) {
      throw error instanceof HerdrRefusal ? new InputRefused(arrived, `herdr: ${error.message}`) : error;
    }
  }

  /** Resizes go one at a time, because herdr may answer two resizes with one frame. */
  private async resize(cols: number, rows: number): Promise<Uint8Array> {
    await this.fullFrame.promise;
    this.fullFrame = Promise.withResolvers();
    return jsonLine({ type: "terminal.resize", cols, rows });
  }
}

function jsonLine(command: TerminalCommand): Uint8Array {
  return Buffer.from(`${JSON.stringify(command)}\n`);
}

function terminalCommand(item: Exclude<TerminalInput, { cols: number } | BySocket>): TerminalCommand {
  if ("bytes" in item) return { type: "terminal.input", bytes: item.bytes };
  if ("mouse" in item) {
    const { mouse: action, button, column, row, ctrl, alt } = item;
    return { type: "terminal.mouse", action, button, column, row, modifiers: (ctrl ? CTRL : 0) | (alt ? ALT : 0) };
  }
  if ("scroll" in item) {
    return { type: "terminal.scroll", direction: item.scroll, lines: item.lines, column: item.column, row: item.row };
  }
  return { type: "terminal.input", text: item.text };
}

/** Escapes are left out, so that the text cannot end the paste and go on as keys. */
function pastePieces(paste: string): string[] {
  const plain = paste.replaceAll("\x1b", "").toWellFormed();
  return plain.match(new RegExp(`.{1,${PASTE_PIECE}}`, "gsu")) ?? [];
}
