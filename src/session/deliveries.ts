import { interleave } from "../async/interleave.ts";
import { Queue } from "../async/queue.ts";
import { messageOf } from "../protocol/errors.ts";
import { shorten } from "../protocol/text.ts";
import type { TerminalFrame, TerminalInput } from "./terminal.ts";

const OUTCOMES = { none: "did not arrive", part: "arrived only in part", unknown: "may not have arrived" };

/** The session has answered that it does not take this input. After any other failure, the input may have arrived. */
export class InputRefused extends Error {
  constructor(
    readonly arrived: "none" | "part",
    message: string,
  ) {
    super(message);
  }
}

/** Tells the person, among a terminal's frames, of each paste or key that failed on its way to the pane. */
export class Deliveries {
  private readonly losses = new Queue<TerminalFrame>();
  private readonly underWay = new Set<Promise<void>>();

  /** Reports a failure of `sending`. The result never rejects, so that later input still goes to the pane. */
  watch(item: TerminalInput, sending: Promise<void>): Promise<void> {
    const watched = sending
      .catch((error: unknown) => {
        const outcome = OUTCOMES[error instanceof InputRefused ? error.arrived : "unknown"];
        const what = "paste" in item ? "The paste" : "A key";
        this.losses.push({ lost: `${what} ${outcome}. ${shorten(messageOf(error), 300)}` });
      })
      .finally(() => this.underWay.delete(watched));
    this.underWay.add(watched);
    return watched;
  }

  /** Merges the failure reports into `frames`. The stream stays open until all input has arrived or failed. */
  among(frames: AsyncIterable<TerminalFrame>): AsyncGenerator<TerminalFrame> {
    const { losses, underWay } = this;
    async function* framesToTheEnd(): AsyncGenerator<TerminalFrame> {
      yield* frames;
      await Promise.all(underWay);
      losses.end();
    }
    return interleave(losses, framesToTheEnd());
  }
}
