import { pause } from "../async/abort.ts";
import type { RequestEvent, Slot } from "../machine/contract.ts";
import type { Machine } from "../machine/machine.ts";
import { DEFAULT_TIMEOUT_S, TAKE_DEADLINE_MS } from "../protocol/limits.ts";

const LOOK_MS = 1000;

/** When a request's caller stops waiting, in milliseconds since 1970 by our clock. */
export function deadlineOf({ ring, age = 0 }: RequestEvent): number {
  // A client with no ring file does not tell its timeout, but removes its files when that ends.
  const seconds = ring ? Number(ring.timeout) || DEFAULT_TIMEOUT_S : 3600;
  return Date.now() - age + seconds * 1000;
}

/** Whether a request waited in the mailbox for a listener. */
export function isLate({ ring, age = 0 }: RequestEvent): boolean {
  return ring?.detached === "queued" || (ring?.detached !== undefined && age > TAKE_DEADLINE_MS);
}

/** Whether its caller has been told that it will not be lost. */
export function mustDeliver(event: RequestEvent): boolean {
  return isLate(event) || event.ring?.detached === "left";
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
      // While the link is down, the caller may well be waiting still.
      if (Date.now() >= deadline || !(await machine.mailbox.awaited(slot).catch(() => true))) over.abort();
    }
  })();
  try {
    return await job(over.signal);
  } finally {
    over.abort();
  }
}
