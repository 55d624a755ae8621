import { pause } from "../../async/abort.ts";
import { Changes } from "../../async/changes.ts";
import type { MachineApi } from "../../machine/contract.ts";
import { messageOf } from "../../protocol/errors.ts";
import { type GitArg, UNCOMMITTED } from "./arg.ts";
import { isolatedGit } from "./isolated-git.ts";
import { type GitDiff, readDiff } from "./patch.ts";

/** A save is several events. */
const SETTLE_MS = 15;
/** How long to wait with no sign of a change: at least `ms`, and `times` as long as a reading took. */
const WATCHED = { ms: 5000, times: 100 };
const UNWATCHED = { ms: 200, times: 10 };
const LIST_IGNORED_MS = 5000;

/** `--directory` also names a folder in which all that there is so far is ignored, so each is asked about again. */
const LIST_IGNORED = `printf '%s\\0' "$own"
git "$@" ls-files -z --others --ignored --exclude-standard --directory |
  git "$@" check-ignore -z --stdin --no-index || :`;

/** The diff at once, and again whenever it may have changed. A commit never does, so it ends once it has been read. */
export async function* followDiff(
  machine: MachineApi,
  arg: GitArg,
  signal: AbortSignal,
): AsyncGenerator<GitDiff | { fault: string }> {
  for await (const _ of whenStale(machine, arg, signal)) {
    const reading = await readDiff(machine, arg, signal).catch((error: unknown) => ({ fault: messageOf(error) }));
    if (signal.aborted) return;
    yield reading;
    if (arg.change !== UNCOMMITTED && !("fault" in reading)) return;
  }
}

/** Yields at once, and whenever the uncommitted changes should be read again, paced by how long the caller takes. */
async function* whenStale(machine: MachineApi, arg: GitArg, signal: AbortSignal): AsyncGenerator<void> {
  const watch = new WorkTreeWatch(machine, arg, signal);
  try {
    while (!signal.aborted) {
      watch.changed = false;
      const start = performance.now();
      yield;
      const cost = performance.now() - start;
      await watch.refreshIgnored();
      const { ms, times } = watch.complete ? WATCHED : UNWATCHED;
      // Under a stream of writes it rests for as long as it works.
      await (watch.changed ? pause(cost, signal) : watch.changes.next(signal, Math.max(ms, cost * times)));
      await pause(SETTLE_MS, signal);
    }
  } finally {
    watch.stop();
  }
}

/** Watches the files that are not ignored, and the git folder, where every commit and reset leaves a trace. */
class WorkTreeWatch {
  readonly changes = new Changes();
  changed = false;
  complete = false;
  private ignoredList?: { at: number; found: string };
  private current?: AbortController;

  constructor(
    private readonly machine: MachineApi,
    private readonly arg: GitArg,
    private readonly signal: AbortSignal,
  ) {}

  /** Now and then, finds what is ignored, and starts again if that has changed. */
  async refreshIgnored(): Promise<void> {
    const { machine, arg, ignoredList } = this;
    if (ignoredList && performance.now() - ignoredList.at < LIST_IGNORED_MS) return;
    // The reading tells the person of a fault.
    const ran = await isolatedGit(machine, arg, LIST_IGNORED, { signal: this.signal, limit: 256 * 1024 }).catch(
      () => undefined,
    );
    const found = ran?.stdout.toString() ?? "";
    this.ignoredList = { at: performance.now(), found };
    if (found === ignoredList?.found) return;
    this.stop();
    const [path, ...ignored] = found.split("\0").slice(0, -1);
    if (!path) return;
    this.current = new AbortController();
    const signal = AbortSignal.any([this.signal, this.current.signal]);
    const skip = ignored.map((name) => name.replace(/\/$/, ""));
    void this.follow(machine.tree.watch({ root: arg.root, skip }, signal));
    void this.follow(machine.files.watch({ path }, signal));
  }

  stop(): void {
    this.current?.abort();
    this.complete = false;
  }

  private async follow(events: AsyncIterable<{ complete: boolean } | string>): Promise<void> {
    try {
      for await (const event of events) this.markChanged(typeof event === "string" ? this.complete : event.complete);
    } catch {
      // An older ovvi on the machine cannot watch a tree, so it is polled.
      this.markChanged(false);
    }
  }

  private markChanged(complete: boolean): void {
    this.complete = complete;
    this.changed = true;
    this.changes.announce();
  }
}
