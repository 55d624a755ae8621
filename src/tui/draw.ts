import type { ReadStream, WriteStream } from "node:tty";
import { parseLabel } from "../cards/label.ts";
import { cardTitle } from "../cards/pane-summary.ts";
import type { Machine } from "../machine/machine.ts";
import { messageOf } from "../protocol/errors.ts";
import { HerdrWire } from "../session/herdr/wire.ts";
import { followCard } from "./content.ts";
import { type Drawing, drawRemark } from "./drawing.ts";
import { Keys } from "./keys.ts";
import { followLabel } from "./label.ts";
import { Pager, type PagerSize } from "./pager.ts";

/** These escapes turn on the alternate screen, mouse reports and bracketed pastes, and turn off cursor and wrapping. */
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1000h\x1b[?1006h\x1b[?2004h";
const LEAVE = "\x1b[?2004l\x1b[?1006l\x1b[?1000l\x1b[?7h\x1b[?25h\x1b[0m\x1b[?1049l";

export interface CardTerminal {
  machine: Machine;
  /** The path of herdr's socket. */
  socket: string;
  pane: string;
  input: ReadStream;
  output: WriteStream;
}

/** Draws the card that its own pane's label names, until the person closes it or `stop` aborts. */
export async function runCardTerminal(
  { machine, socket, pane, input, output }: CardTerminal,
  stop: AbortController,
): Promise<void> {
  const size = (): PagerSize => ({ columns: output.columns || 80, rows: output.rows || 24 });
  const pager = new Pager(size());
  const keys = new Keys();
  let drawn = "";
  const paint = (): void => {
    const frame = pager.frame();
    if (frame !== drawn && !stop.signal.aborted) output.write(frame);
    drawn = frame;
  };

  async function present(label: string, signal: AbortSignal): Promise<void> {
    const show = (drawing: Drawing): void => {
      if (signal.aborted) return;
      pager.show(drawing);
      paint();
    };
    const card = parseLabel(label);
    pager.begin(card ? cardTitle(card) : "");
    if (!card) return show(drawRemark("This pane's label names no card."));
    try {
      for await (const drawing of followCard(card, machine, signal)) show(drawing);
    } catch (error) {
      show(drawRemark(messageOf(error)));
    }
  }

  input.setRawMode(true).setEncoding("utf8");
  input.on("end", () => stop.abort());
  input.on("data", (text: string) => {
    for (const action of keys.read(text)) {
      if (action === "close") stop.abort();
      else pager.scroll(action);
    }
    paint();
  });
  output.on("resize", () => {
    pager.resize(size());
    drawn = "";
    paint();
  });
  output.write(ENTER);
  let showing = new AbortController();
  for await (const label of followLabel(new HerdrWire(machine, socket), pane, stop.signal)) {
    showing.abort();
    showing = new AbortController();
    void present(label, showing.signal);
  }
  showing.abort();
  output.write(LEAVE);
  input.setRawMode(false);
}
