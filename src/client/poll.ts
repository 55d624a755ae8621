const SHORTEST_MS = 0.02;
const LONGEST_MS = 50;
/** Timers cannot wait for less than this, and cost more to set up than a quick answer takes. */
const TIMER_GRAIN_MS = 1;

/**
 * Waits until `done`, or for `ms`. Each pause is a fixed share of the time since `start`, so polling never adds
 * more than that share to a call. One `fs.watch` would cost more than a whole call does.
 */
export async function poll(done: () => boolean, ms: number, start: number): Promise<boolean> {
  const deadline = performance.now() + ms;
  while (!done()) {
    const now = performance.now();
    if (now >= deadline) return false;
    const pause = Math.min(Math.max((now - start) / 30, SHORTEST_MS), LONGEST_MS, deadline - now);
    if (pause < TIMER_GRAIN_MS) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    else await Bun.sleep(pause);
  }
  return true;
}
