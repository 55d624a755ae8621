import { pause } from "../../async/abort.ts";
import { Changes } from "../../async/changes.ts";
import type { Machine } from "../../machine/machine.ts";
import type { Visibility } from "../session.ts";

/** The rest between snapshots is this many times as long as a snapshot took, so that herdr is never kept busy. */
const REST_FACTOR = 10;
const SHORTEST_REST_MS = 50;
/** Even an unseen session is read again, because herdr drops events silently when its ring buffer overflows. */
const REREAD_MS: Record<Visibility, number> = { shown: 1000, listed: 3000, unseen: 30_000 };

/** Decides when a session is read again. */
export class RefreshTimer {
  private readonly stale = new Changes();
  private rereadMs = REREAD_MS.unseen;

  constructor(private readonly machine: Machine) {}

  get isVisible(): boolean {
    return this.rereadMs < REREAD_MS.unseen;
  }

  setVisibility(visibility: Visibility): void {
    const quicker = REREAD_MS[visibility] < this.rereadMs;
    this.rereadMs = REREAD_MS[visibility];
    if (quicker) this.refreshSoon();
  }

  refreshSoon(): void {
    this.stale.announce();
  }

  async run(refresh: () => Promise<void>, signal: AbortSignal): Promise<void> {
    for (let due = this.stale.next(signal); ; ) {
      await due;
      if (signal.aborted) return;
      due = this.stale.next(signal, this.rereadMs);
      const start = performance.now();
      // If herdr has gone, the event stream ends too.
      await refresh().catch(() => {});
      const busy = performance.now() - start - this.machine.roundTripMs;
      await pause(Math.min(Math.max(busy * REST_FACTOR, SHORTEST_REST_MS), 1000), signal);
    }
  }
}
