import type { Bell } from "../machine/contract.ts";
import type { Machine } from "../machine/machine.ts";
import { DEFAULT_TIMEOUT_S } from "../protocol/limits.ts";
import { pause } from "../rpc/abort.ts";

const LOOK_MS = 500;

/** Runs `job` with a signal that aborts when the request's caller has stopped waiting. */
export async function whileAwaited<Result>(
  machine: Machine,
  { mailbox, id, ring }: Bell,
  job: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const over = new AbortController();
  // A client with no ring file does not tell its timeout, but removes its files when that ends.
  const seconds = ring ? Number(ring.timeout) || DEFAULT_TIMEOUT_S : 3600;
  const timer = setTimeout(() => over.abort(), Math.min(seconds * 1000, 2 ** 31 - 1));
  void (async () => {
    while (await pause(LOOK_MS, over.signal)) {
      // While the link is down, the caller may well be waiting still.
      if (!(await machine.mailbox.awaited({ mailbox, id }).catch(() => true))) over.abort();
    }
  })();
  try {
    return await job(over.signal);
  } finally {
    clearTimeout(timer);
    over.abort();
  }
}
