import { pause } from "../../async/abort.ts";
import type { Semaphore } from "../../async/semaphore.ts";
import type { Sides } from "../../cards/git/sides.ts";
import { WorkTreeWatch } from "../../cards/git/watch.ts";
import type { Machine } from "../../machine/machine.ts";
import type { GitArg } from "../../text/git-arg.ts";
import { countChange, type Totals } from "./count.ts";

/** One save causes several events, so a count waits this long for the rest. */
const SETTLE_MS = 100;
/** The rest after a count is at least `ms`, and at least `times` as long as the count took. */
export const REST = { ms: 1500, times: 10 };

interface CountingContext {
  turns: Semaphore;
  isWanted(): boolean;
  counted(): void;
}

/** The totals of the branch in one checkout. Git runs only after a sign that they may have changed. */
export class CountedBranch {
  totals?: Totals;
  private readonly ended = new AbortController();
  /** Where the branch began, which takes more git to find than the count itself. */
  private sides?: Sides;
  private sidesHold = true;
  private isStale = false;
  private isRunning = false;
  private restsUntil = 0;
  private watched?: { tree: WorkTreeWatch; stop: AbortController };

  constructor(
    readonly machine: Machine,
    readonly arg: GitArg,
    private readonly context: CountingContext,
  ) {}

  /** With `anew`, the base may have changed too, in a way that no ref shows. */
  markStale({ anew = false } = {}): void {
    this.isStale = true;
    if (anew) this.sidesHold = false;
    if (!this.isRunning) void this.run();
  }

  /** Watching takes a watch for each folder of the work tree, so only a few checkouts can be watched. */
  setWatched(isWatched: boolean): void {
    if (isWatched === (this.watched !== undefined)) return;
    this.watched?.stop.abort();
    this.watched = undefined;
    if (!isWatched) return;
    const stop = new AbortController();
    this.watched = { stop, tree: new WorkTreeWatch(this.machine, this.arg, stop.signal) };
    this.watched.tree.changes.listen(() => this.markStale(), stop.signal);
    this.markStale();
  }

  end(): void {
    this.setWatched(false);
    this.ended.abort();
  }

  private async run(): Promise<void> {
    const { turns, isWanted } = this.context;
    const { signal } = this.ended;
    const isDue = (): boolean => this.isStale && isWanted() && !signal.aborted;
    this.isRunning = true;
    while (isDue() && (await pause(Math.max(SETTLE_MS, this.restsUntil - performance.now()), signal)))
      await turns.run(async () => isDue() && this.count());
    this.isRunning = false;
  }

  private async count(): Promise<void> {
    const [start, known] = [performance.now(), this.sidesHold ? this.sides : undefined];
    [this.isStale, this.sidesHold] = [false, true];
    // The card says why a branch cannot be read. Here its totals are only unknown.
    const counted = await countChange(this.machine, this.arg, known, this.ended.signal).catch(() => undefined);
    [this.totals, this.sides] = [counted?.totals, counted?.sides];
    this.restsUntil = performance.now() + Math.max(REST.ms, (performance.now() - start) * REST.times);
    this.context.counted();
    await this.watched?.tree.refreshIgnored();
  }
}
