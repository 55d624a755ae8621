import { pause } from "../async/abort.ts";
import type { RequestEvent, Slot } from "../machine/contract.ts";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { DEFAULT_TIMEOUT_S, TAKE_DEADLINE_MS } from "../protocol/limits.ts";

const LOOK_MS = 1000;

/** How long a request's caller waits, and has waited. Times are in milliseconds since 1970, by our clock. */
export interface Timing {
  /** When the caller stops waiting. */
  deadline: number;
  /** When it stops if it is told that the request waits for the person. */
  longest: number;
  /** The request waited in the mailbox for a listener. */
  late: boolean;
  /** The caller has been told that it will not be lost. */
  mustDeliver: boolean;
}

export function timingOf({ ring, age = 0 }: RequestEvent): Timing {
  // A client with no ring file does not tell its timeout, but removes its files when that ends.
  const seconds = ring ? Number(ring.timeout) || DEFAULT_TIMEOUT_S : 3600;
  const posted = Date.now() - age;
  const late = ring?.detached === "queued" || (ring?.detached !== undefined && age > TAKE_DEADLINE_MS);
  return {
    deadline: posted + seconds * 1000,
    longest: posted + (Number(ring?.longest) || seconds) * 1000,
    late,
    mustDeliver: late || ring?.detached === "left",
  };
}

/** Runs `job` with a signal that aborts when the request's caller has stopped waiting. */
export async function whileAwaited<Result>(
  machine: Machine,
  slot: Slot,
  deadline: number,
  job: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const over = new AbortController();
  void (async () => {
    // By the clock and not one long timer, which stands still while a laptop sleeps.
    while (await pause(Math.max(0, Math.min(LOOK_MS, deadline - Date.now())), over.signal)) {
      if (Date.now() >= deadline) over.abort();
      // While the link is down, the caller may well be waiting still.
      else if (!(await machine.mailbox.awaited(slot).catch(() => true))) {
        over.abort(new OvviError("timeout", "the caller stopped waiting"));
      }
    }
  })();
  try {
    return await job(over.signal);
  } finally {
    over.abort();
  }
}
