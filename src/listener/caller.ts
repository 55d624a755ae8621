import { pause } from "../async/abort.ts";
import type { Slot } from "../machine/contract.ts";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";

const LOOK_MS = 1000;
/** A detached request can stand for a day, and is looked at less often as it grows old. */
const [SLOWEST_LOOK_MS, LOOKS_PER_AGE] = [30_000, 60];

/** Follows whether the caller of a taken request still waits for it. */
export class WaitingCaller {
  private readonly over = new AbortController();
  /** Aborts when the caller has gone, or its time has run out. */
  readonly signal = this.over.signal;

  constructor(
    private readonly machine: Machine,
    private readonly slot: Slot,
    /** The time in milliseconds since 1970. It moves later when the request begins to wait for the person. */
    public deadline: number,
    detached: boolean,
  ) {
    void this.follow(detached);
  }

  /** Throws once nothing more may be started for this caller. */
  check(): void {
    // The clock is checked too, because the timers have not yet fired just after a freeze.
    if (this.signal.aborted || Date.now() >= this.deadline) {
      throw new OvviError("timeout", "the caller stopped waiting before this could start, so nothing was done");
    }
  }

  /** Asks the mailbox now whether the caller still waits. While the link is down, the caller is assumed to. */
  async refresh(): Promise<void> {
    if (await this.machine.mailbox.awaited(this.slot).catch(() => true)) return;
    this.over.abort(new OvviError("timeout", "the caller stopped waiting"));
  }

  [Symbol.dispose](): void {
    this.over.abort();
  }

  private async follow(detached: boolean): Promise<void> {
    const start = Date.now();
    const rest = (): number => {
      const slowed = detached ? Math.min((Date.now() - start) / LOOKS_PER_AGE, SLOWEST_LOOK_MS) : 0;
      return Math.max(0, Math.min(Math.max(LOOK_MS, slowed), this.deadline - Date.now()));
    };
    // The loop reads the clock, because one long timer would stand still while a laptop sleeps.
    while (await pause(rest(), this.signal)) {
      if (Date.now() >= this.deadline) this.over.abort();
      else await this.refresh();
    }
  }
}
