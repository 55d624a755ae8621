import { pause } from "../../async/abort.ts";
import type { Changes } from "../../async/changes.ts";
import type { MachineApi } from "../../machine/contract.ts";
import { messageOf, OvviError } from "../../protocol/errors.ts";
import { type GitArg, isLive } from "../../text/git-arg.ts";
import { type GitDiff, type ReadOptions, readDiff } from "./patch.ts";
import { findSides, type Sides, type SidesOptions } from "./sides.ts";
import { WorkTreeWatch } from "./watch.ts";

/** One save causes several events, so a read waits this long for the rest. */
const SETTLE_MS = 15;
/**
 * How long to wait if no change is seen: at least `ms`, and at least `times` as long as the last read took. A watched
 * tree is read that way only once after each change, which may have changed what is ignored, and so what is watched.
 */
const WATCHED = { ms: 5000, times: 100 };
const UNWATCHED = { ms: 200, times: 10 };

/** HEAD can move between finding the sides and reading the diff, as it does many times in a rebase. */
const MAX_TRIES = 5;

export interface FollowOptions extends Omit<SidesOptions & ReadOptions, "signal"> {
  /** Fires when the review has a new round or a new base, either of which can change the diff's old side. */
  history?: Changes;
}

/** Reads a change once. `known` are the sides of an earlier reading, which are used if they still hold. */
export async function readChange(
  machine: MachineApi,
  arg: GitArg,
  options: SidesOptions & ReadOptions = {},
  known?: Sides,
): Promise<GitDiff> {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const sides = (tries === 0 && known) || (await findSides(machine, arg, options));
    const { signal, ignoreSpace, early, onlySigns } = options;
    const diff = await readDiff(machine, arg, sides, { signal, ignoreSpace, early, onlySigns });
    if (diff) return diff;
  }
  throw new OvviError("failed", "HEAD keeps moving. The changes are shown once it rests.");
}

/** Yields the diff at once, and again whenever it may have changed. With `early`, a large diff's first files come first. */
export async function* followDiff(
  machine: MachineApi,
  arg: GitArg,
  signal: AbortSignal,
  { history, early = false, ...options }: FollowOptions = {},
): AsyncGenerator<GitDiff | { fault: string }> {
  const watch = new WorkTreeWatch(machine, arg, signal);
  let [sides, isOutdated] = [undefined as Sides | undefined, false];
  history?.listen(() => {
    isOutdated = true;
    watch.markChanged();
  }, signal);
  async function read(early: boolean): Promise<GitDiff | { fault: string }> {
    // With nothing to tell of a new round, the last one is looked up each time.
    const known = isOutdated || (sides?.since && !history) ? undefined : sides;
    [sides, isOutdated] = [undefined, false];
    try {
      const diff = await readChange(machine, arg, { ...options, signal, early }, known);
      sides = diff.sides;
      return diff;
    } catch (error) {
      return { fault: messageOf(error) };
    }
  }
  for await (const _ of whenStale(watch, signal)) {
    let reading = await read(early);
    early = false;
    if ("files" in reading && reading.partial) {
      if (reading.files.length > 0) yield reading;
      reading = await read(false);
    }
    if (signal.aborted) return;
    yield reading;
    if (isLive(arg.change) || "fault" in reading) continue;
    // A commit or a range never changes, so the work tree is not watched for it.
    while (history && !signal.aborted) {
      if (!isOutdated) await history.next(signal);
      if (!signal.aborted) yield await read(false);
    }
    return;
  }
}

/** Yields at once, and whenever the work tree should be read again, paced by how long the caller takes. */
async function* whenStale(watch: WorkTreeWatch, signal: AbortSignal): AsyncGenerator<void> {
  try {
    while (!signal.aborted) {
      const isSettled = !watch.changed;
      watch.changed = false;
      const start = performance.now();
      yield;
      const cost = performance.now() - start;
      await watch.refreshIgnored();
      const { ms, times } = watch.complete ? WATCHED : UNWATCHED;
      // Under a stream of writes, the loop pauses for as long as the last read took.
      await (watch.changed
        ? pause(cost, signal)
        : watch.changes.next(signal, isSettled && watch.complete ? undefined : Math.max(ms, cost * times)));
      await pause(SETTLE_MS, signal);
    }
  } finally {
    watch.stop();
  }
}
