import { pause } from "../../async/abort.ts";
import type { Changes } from "../../async/changes.ts";
import type { MachineApi } from "../../machine/contract.ts";
import { messageOf } from "../../protocol/errors.ts";
import { type GitArg, isLive, REVIEWED } from "./arg.ts";
import { type GitDiff, readDiff } from "./patch.ts";
import { WorkTreeWatch } from "./watch.ts";

/** One save causes several events, so a read waits this long for the rest. */
const SETTLE_MS = 15;
/** How long to wait if no change is seen: at least `ms`, and at least `times` as long as the last read took. */
const WATCHED = { ms: 5000, times: 100 };
const UNWATCHED = { ms: 200, times: 10 };

/** Where the last review's snapshot is found. */
export interface LastReview {
  snapshot(): string | undefined;
  changes: Changes;
}

/**
 * Yields the diff at once, and again whenever it may have changed. A commit or a range never changes, so its stream
 * ends after one good read. With `early`, a large diff's first files come ahead of the whole.
 */
export async function* followDiff(
  machine: MachineApi,
  arg: GitArg,
  signal: AbortSignal,
  { review, early = false }: { review?: LastReview; early?: boolean } = {},
): AsyncGenerator<GitDiff | { fault: string }> {
  const watch = new WorkTreeWatch(machine, arg, signal);
  let snapshot: string | undefined;
  if (arg.change === REVIEWED)
    review?.changes.listen(() => review.snapshot() !== snapshot && watch.markChanged(), signal);
  const read = (early: boolean): Promise<GitDiff | { fault: string }> =>
    readDiff(machine, arg, { signal, snapshot, early }).catch((error: unknown) => ({ fault: messageOf(error) }));
  for await (const _ of whenStale(watch, signal)) {
    snapshot = review?.snapshot();
    let reading = await read(early);
    early = false;
    if ("partial" in reading) {
      if (reading.files.length > 0) yield reading;
      reading = await read(false);
    }
    if (signal.aborted) return;
    yield reading;
    if (!isLive(arg.change) && !("fault" in reading)) return;
  }
}

/** Yields at once, and whenever the work tree should be read again, paced by how long the caller takes. */
async function* whenStale(watch: WorkTreeWatch, signal: AbortSignal): AsyncGenerator<void> {
  try {
    while (!signal.aborted) {
      watch.changed = false;
      const start = performance.now();
      yield;
      const cost = performance.now() - start;
      await watch.refreshIgnored();
      const { ms, times } = watch.complete ? WATCHED : UNWATCHED;
      // Under a stream of writes, the loop pauses for as long as the last read took.
      await (watch.changed ? pause(cost, signal) : watch.changes.next(signal, Math.max(ms, cost * times)));
      await pause(SETTLE_MS, signal);
    }
  } finally {
    watch.stop();
  }
}
