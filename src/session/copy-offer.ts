import { pause } from "../async/abort.ts";
import { Changes } from "../async/changes.ts";

/** A window hears of a pane's copies at most this often. Of those in between it gets only the last. */
const PACE_MS = 250;
/** Programs send one text twice, as for the clipboard and the primary selection, or with and without tmux's wrapping. */
const REPEAT_MS = 1000;

/** What a program asked its terminal to copy, or a sentence that says why that cannot be done. */
export type ProgramCopy = { text: string } | { fault: string };

/** A pane's latest copy. Every window that shows the pane offers it, until one of them has copied or dismissed it. */
export class CopyOffer {
  private readonly changes = new Changes();
  private open?: ProgramCopy & { id: string };
  private last?: { copy: ProgramCopy; at: number };

  put(copy: ProgramCopy): void {
    const { last } = this;
    if (last && performance.now() - last.at < REPEAT_MS && Bun.deepEquals(last.copy, copy)) return;
    this.last = { copy, at: performance.now() };
    this.open = { ...copy, id: crypto.randomUUID() };
    this.changes.announce();
  }

  /** Ends that copy's offer, and leaves a later one open. */
  close(id: string): void {
    if (this.open?.id !== id) return;
    this.open = undefined;
    this.changes.announce();
  }

  /** Yields each copy that is made from now on, and undefined when its offer has ended. */
  async *follow(signal: AbortSignal): AsyncGenerator<(ProgramCopy & { id: string }) | undefined> {
    let told = this.open?.id;
    for await (const _ of this.changes.follow(signal)) {
      if (this.open?.id === told) continue;
      told = this.open?.id;
      yield this.open;
      await pause(PACE_MS, signal);
    }
  }
}
