import { pause } from "../async/abort.ts";
import { Backoff } from "../async/backoff.ts";
import { Changes } from "../async/changes.ts";
import type { Config } from "../config/schema.ts";
import { push } from "../desktop/push.ts";
import { messageOf } from "../protocol/errors.ts";
import type { PushedKeys } from "../store/pushed.ts";
import type { Windows } from "../view/windows.ts";
import { summarize } from "./digest.ts";
import { notificationText, senderGroup } from "./notification.ts";
import type { Waiting } from "./waiting.ts";

/** All of these times are in milliseconds. */
export const PUSH_TIMES = {
  /** The wait that lets related changes, such as an agent's state and its permission, be handled together. */
  gather: 50,
  /** The pause between checks, while something is still to be pushed. */
  look: 1000,
  /** The wait after the person leaves a window, so that a reload, a restart or a glance away sends no push. */
  left: 10_000,
  /** The person was typing in the agent's own terminal, and gets this long to answer there. */
  attended: 60_000,
  firstRetry: 2000,
  longestRetry: 120_000,
  /** The pause between the pushes of one `senderGroup`, once its burst is spent. */
  spacing: 10_000,
};
const BURST = 10;
/** When more than this many things are due at once, one push sums them up. */
const SINGLY = 3;

interface PushesContext {
  config(): Config;
  waiting(): Waiting[];
  /** These fire when the result of `waiting` may have changed. */
  sources: Changes[];
  windows: Pick<Windows, "inUse" | "changes">;
  records: Pick<PushedKeys, "read" | "write">;
  warn(message: string): void;
}

/** Pushes each thing that waits once, as soon as nobody is at a window. A limit or a failure only delays the push. */
export class WaitingPushes {
  private pushed: Set<string>;
  /** The keys of what was waiting when the person last left a window, and the time when they left. */
  private left = { keys: new Set<string>(), at: 0 };
  /** For each `senderGroup`, the time from which it may push again, on the monotonic clock. */
  private readonly freeAt = new Map<string, number>();
  private readonly backoff: Backoff;
  private failing = false;

  constructor(
    private readonly context: PushesContext,
    private readonly times = PUSH_TIMES,
  ) {
    this.pushed = new Set(context.records.read());
    this.backoff = new Backoff(times.firstRetry, times.longestRetry);
  }

  async run(signal: AbortSignal): Promise<void> {
    const { sources, windows } = this.context;
    const changes = new Changes();
    let inUse = windows.inUse();
    this.noteLeaving();
    for (const source of sources) source.listen(() => changes.announce(), signal);
    windows.changes.listen(() => {
      if (inUse && !windows.inUse()) this.noteLeaving();
      inUse = windows.inUse();
    }, signal);

    for await (const _ of changes.follow(signal)) {
      while (this.context.config().push && (await pause(this.times.gather, signal)) && this.unpushed().length > 0) {
        if (await this.pushDue(signal)) await changes.next(signal, this.times.look);
        else await pause(this.backoff.next(), signal);
      }
    }
  }

  private noteLeaving(): void {
    this.left = { keys: new Set(this.context.waiting().map(({ key }) => key)), at: Date.now() };
  }

  private unpushed(): Waiting[] {
    return this.context.waiting().filter(({ key }) => !this.pushed.has(key));
  }

  private isDue({ key, attendedAt = 0 }: Waiting): boolean {
    const leftAt = this.left.keys.has(key) ? this.left.at : 0;
    return Date.now() >= Math.max(leftAt + this.times.left, attendedAt + this.times.attended);
  }

  /** Returns false if a push failed. */
  private async pushDue(signal: AbortSignal): Promise<boolean> {
    const { config, windows, warn } = this.context;
    const due = this.unpushed().filter((waiting) => this.isDue(waiting));
    let sound = true;
    for (const [group, all] of Map.groupBy(due, ({ notification }) => senderGroup(notification))) {
      for (const batch of all.length > SINGLY ? [all] : all.map((one) => [one])) {
        const { push: settings, notifications, window } = config();
        const now = performance.now();
        const freeAt = Math.max(this.freeAt.get(group) ?? -Infinity, now - (BURST - 1) * this.times.spacing);
        if (!settings || !notifications || windows.inUse() || signal.aborted || freeAt > now) break;
        const notification = summarize(batch.map(({ notification }) => notification));
        const item = batch.find(({ notification }) => notification.item)?.notification.item;
        try {
          await push(settings, notificationText(notification), { urgent: true, origin: window.origin, item });
        } catch (error) {
          if (!this.failing) warn(`${messageOf(error)}; the push is tried again for as long as something waits`);
          this.failing = true;
          sound = false;
          break;
        }
        this.failing = false;
        this.backoff.reset();
        this.freeAt.set(group, freeAt + this.times.spacing);
        this.remember(batch);
      }
    }
    return sound;
  }

  private remember(batch: readonly Waiting[]): void {
    const keysOf = (all: readonly Waiting[]): Set<string> =>
      new Set(all.flatMap(({ key, covers }) => (covers ? [key, covers] : [key])));
    this.pushed = this.pushed.intersection(keysOf(this.context.waiting())).union(keysOf(batch));
    this.context.records.write([...this.pushed]);
  }
}
