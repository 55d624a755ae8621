import { signal } from "@preact/signals";
import { pause } from "../../async/abort.ts";
import { Queue } from "../../async/queue.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { PaneRef } from "../../session/ref.ts";
import type { TerminalInput } from "../../session/terminal.ts";
import type { ListenerLink } from "../state/link.ts";
import type { GridSize, Room } from "./room.ts";
import type { XtermView } from "./xterm-view.ts";

const RETRY_MS = 2000;
/** A stream ends by itself after its last input. This wait is long enough to hear that a paste has timed out. */
const PARTING_MS = 10_000;

interface Stream {
  size: GridSize;
  stop: AbortController;
  /** A stream has input only while it controls the pane. */
  input?: Queue<TerminalInput>;
}

/** Streams one pane's frames. It only observes, which leaves the pane unchanged, until the person takes control. */
export class TerminalStream {
  readonly inControl = signal(false);
  /** The reason that no frames are arriving. */
  readonly fault = signal("");
  readonly scrolledBack = signal(false);
  private readonly view = Promise.withResolvers<XtermView>();
  private stream?: Stream;
  private paneSize?: GridSize;
  private lastControlled?: GridSize;

  constructor(
    private readonly link: ListenerLink,
    private readonly at: PaneRef,
    private readonly room: Room,
    readonly keepsSize: boolean,
    private readonly tell: (words: string) => void,
  ) {}

  /** The size that the stream has asked for, which its frames will most likely have. */
  get size(): GridSize | undefined {
    return this.stream?.size;
  }

  /** Frames wait until this is called. */
  drawIn(view: XtermView): void {
    this.view.resolve(view);
  }

  /** Follows the pane at the size that it has in its session. An undefined size stops the stream. */
  follow(paneSize: GridSize | undefined): void {
    this.paneSize = paneSize;
    if (paneSize) this.refit();
    else this.replace(undefined);
  }

  refit(): void {
    const { stream, paneSize, lastControlled } = this;
    if (!paneSize) return;
    if (this.keepsSize) {
      this.room.hold(paneSize);
      // The frames follow the pane's size by themselves.
      if (!stream) this.replace({ size: paneSize, stop: new AbortController() });
      return;
    }
    // With no herdr client attached, a pane keeps the size that we gave it, and herdr tells only its height.
    const own = lastControlled?.rows === paneSize.rows ? lastControlled : paneSize;
    const size = stream?.input ? this.room.fill() : this.room.hold(own);
    if (stream?.size.cols === size.cols && stream.size.rows === size.rows) return;
    if (!stream?.input) this.replace({ size, stop: new AbortController() });
    else {
      stream.size = size;
      this.lastControlled = size;
      stream.input.push(size);
    }
  }

  takeControl(): void {
    if (this.stream?.input || !this.paneSize) return;
    this.lastControlled = this.keepsSize ? this.paneSize : this.room.fill();
    this.replace({ size: this.lastControlled, stop: new AbortController(), input: new Queue() });
  }

  send(input: TerminalInput): void {
    this.takeControl();
    this.stream?.input?.push(input);
  }

  /** Any input, even an empty one, returns a scrolled-back pane to its latest output. */
  showLatest(): void {
    this.send({ text: "" });
  }

  /** Asks for a full frame. An observer has no input to ask with, but a new stream begins with one. */
  redraw(): void {
    const { stream } = this;
    if (stream?.input) stream.input.push(stream.size);
    else if (stream) this.replace({ size: stream.size, stop: new AbortController() });
  }

  releaseControl(): void {
    if (!this.stream?.input) return;
    if (this.paneSize && !this.keepsSize) this.paneSize = this.stream.size;
    this.replace(undefined);
    this.refit();
  }

  private replace(stream: Stream | undefined): void {
    const { stop, input } = this.stream ?? {};
    input?.end();
    if (input) setTimeout(() => stop?.abort(), PARTING_MS);
    else stop?.abort();
    this.stream = stream;
    this.inControl.value = stream?.input !== undefined;
    this.scrolledBack.value = false;
    if (stream) void this.run(stream);
  }

  private async run(stream: Stream): Promise<void> {
    const { size, stop, input } = stream;
    let fault = "";
    try {
      const request = { ...this.at, ...size, control: input !== undefined };
      for await (const frame of this.link.stream("terminal.open", request, stop.signal, input)) {
        // The person hears of lost input even when they have left the terminal since.
        if ("lost" in frame) this.tell(frame.lost);
        else if (this.stream !== stream) continue;
        else if ("reason" in frame) fault = frame.reason;
        else if ("scrolledBack" in frame) this.scrolledBack.value = frame.scrolledBack;
        else {
          this.fault.value = "";
          const view = await this.view.promise;
          // A later stream may have begun while xterm.js loaded, with a whole screen of its own.
          if (this.stream === stream) await view.draw(frame);
        }
      }
    } catch (error) {
      fault = messageOf(error);
    }
    if (this.stream !== stream) return;
    // Most likely somebody else has taken control. Going back to observing reveals any other fault.
    if (input) return this.releaseControl();
    this.fault.value = fault;
    if (await pause(RETRY_MS, stop.signal)) this.replace({ size, stop: new AbortController() });
  }
}
