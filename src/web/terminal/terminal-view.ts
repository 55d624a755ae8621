import { signal } from "@preact/signals";
import type { TerminalFrame } from "../../session/terminal.ts";
import { EarlyInput } from "./early-input.ts";
import { Room } from "./room.ts";
import type { XtermView } from "./xterm-view.ts";

export type DrawnFrame = Extract<TerminalFrame, { bytes: string }>;

/** Where a pane's frames go. Until xterm.js has loaded, the first is offered as a still, and the rest wait. */
export class TerminalView {
  readonly room: Room;
  readonly earlyInput: EarlyInput;
  readonly still = signal<DrawnFrame | undefined>(undefined);
  private xterm?: XtermView;
  private readonly attached = Promise.withResolvers<XtermView>();

  constructor(host: HTMLElement) {
    this.room = new Room(host);
    this.earlyInput = new EarlyInput(host.closest(".pane"));
  }

  attach(xterm: XtermView): void {
    this.xterm = xterm;
    this.attached.resolve(xterm);
  }

  focus(): void {
    this.xterm?.terminal.focus();
  }

  async draw(frame: DrawnFrame): Promise<void> {
    if (this.xterm) return this.xterm.draw(frame);
    this.still.value = frame;
    const xterm = await this.attached.promise;
    // A later stream has begun meanwhile, with a whole screen of its own.
    if (this.still.peek() !== frame) return;
    await xterm.draw(frame);
    // xterm.js paints in the next frame.
    requestAnimationFrame(() => {
      this.still.value = undefined;
    });
  }
}
