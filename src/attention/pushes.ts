import { pause } from "../async/abort.ts";
import { Backoff } from "../async/backoff.ts";
import type { Changes } from "../async/changes.ts";
import type { Machine } from "../machine/machine.ts";
import { codeOf, messageOf } from "../protocol/errors.ts";
import { SUMMARY_LINES, summarize } from "./digest.ts";
import { senderGroup } from "./notification.ts";
import type { Notifier } from "./notifier.ts";
import type { Pusher } from "./pusher.ts";
import { type Subject, wordingOf } from "./subject.ts";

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
  /** The pause before a push that the daily limit held back is considered again. */
  held: 60_000,
  firstRetry: 2000,
  longestRetry: 120_000,
};
/** When more than this many things are due at once, one push sums them up. */
const SINGLY = 3;

export interface Announced {
  subject: Subject;
  /** Whether the person was typing in the agent's terminal when the subject began. */
  attended: Promise<boolean>;
  /** Some listener has pushed it, or none should. */
  pushed?: boolean;
  /** When the person last left a window while it waited. */
  leftAt?: number;
  /** When the daily limit last held its push back. */
  heldAt?: number;
}

export interface PushesContext {
  claims: Machine["claims"];
  notifier: Pick<Notifier, "pushes" | "reservePush">;
  pusher: Pick<Pusher, "hasRoom">;
  announced(): Announced[];
  /** Whether the person is at a window of any listener that serves the machine. */
  isPersonHere(): boolean;
  /** Whether they are at one of this listener's. Another listener's word for it outlasts the closing of a lid. */
  isAtOwnWindow(): boolean;
  /** Fires when the result of one of the context's functions may have changed. */
  changes: Changes;
  warn(message: string): void;
}

function isNews({ subject }: Announced): boolean {
  return !subject.notification.urgent;
}

export function pushKey(key: string): { key: string } {
  return { key: `push ${key}` };
}

/** A server may take a push and not answer in time. Any listener's next try has the same id, and so replaces it. */
function sequenceOf(batch: readonly Announced[]): string {
  return Bun.SHA256.hash(JSON.stringify(batch.map(({ subject }) => subject.key).sort()), "hex").slice(0, 32);
}

/**
 * Decides when to push each subject: as soon as nobody is at a window. A limit or a failure only delays the push, except
 * that news is dropped if the daily limit has no room for it.
 */
export class Pushes {
  private readonly backoff: Backoff;
  private failing = false;

  constructor(
    private readonly context: PushesContext,
    private readonly times: typeof PUSH_TIMES,
  ) {
    this.backoff = new Backoff(times.firstRetry, times.longestRetry);
  }

  async run(signal: AbortSignal): Promise<void> {
    const { changes, isPersonHere, notifier } = this.context;
    let wasHere = isPersonHere();
    // After a restart, the windows need a moment to come back.
    this.noteLeaving();
    changes.listen(() => {
      if (wasHere && !isPersonHere()) this.noteLeaving();
      wasHere = isPersonHere();
    }, signal);

    for await (const _ of changes.follow(signal)) {
      while (notifier.pushes() && (await pause(this.times.gather, signal)) && this.unpushed().length > 0) {
        const tried = new Set(this.unpushed());
        if (await this.pushDue(signal)) await changes.next(signal, this.times.look);
        else await this.backOff(tried, signal);
      }
    }
  }

  /** A new question cuts the pause short, because the longest pause lasts as long as the question does. */
  private async backOff(tried: ReadonlySet<Announced>, signal: AbortSignal): Promise<void> {
    const end = performance.now() + this.backoff.next();
    const isNew = (one: Announced): boolean => !isNews(one) && !tried.has(one);
    await pause(this.times.firstRetry, signal);
    while (!signal.aborted && performance.now() < end && !this.unpushed().some(isNew)) {
      await this.context.changes.next(signal, end - performance.now());
      await pause(this.times.gather, signal);
    }
  }

  private noteLeaving(): void {
    for (const one of this.context.announced()) one.leftAt = Date.now();
  }

  private unpushed(): Announced[] {
    return this.context.announced().filter(({ pushed }) => !pushed);
  }

  /** Returns false if a push failed. */
  private async pushDue(signal: AbortSignal): Promise<boolean> {
    const due: Announced[] = [];
    for (const one of this.unpushed()) {
      const attendedAt = (await one.attended) ? one.subject.since : 0;
      const { left, attended, held } = this.times;
      const from = Math.max((one.leftAt ?? 0) + left, attendedAt + attended, (one.heldAt ?? 0) + held);
      if (isNews(one) && (attendedAt > 0 || this.context.isAtOwnWindow())) one.pushed = true;
      else if (Date.now() >= from) due.push(one);
    }
    // What waits goes first, so that it never queues behind news for a slow server.
    due.sort((a, b) => Number(isNews(a)) - Number(isNews(b)));
    let sound = true;
    for (const all of Map.groupBy(due, ({ subject }) => senderGroup(subject.notification)).values()) {
      try {
        for (const batch of all.length > SINGLY ? [all] : all.map((one) => [one]))
          if (!signal.aborted && !this.context.isPersonHere()) await this.push(batch);
      } catch (error) {
        if (!this.failing && codeOf(error) !== "closed")
          this.context.warn(`${messageOf(error)}; the push is tried again for as long as something waits`);
        this.failing = true;
        sound = false;
      }
    }
    return sound;
  }

  private async push(batch: readonly Announced[]): Promise<void> {
    const { claims, notifier } = this.context;
    const { key, notification } = (batch[0] as Announced).subject;
    // An agent may ask several things at once, but its news comes no faster than its notifications do.
    using slot = notifier.reservePush({ ...notification, key: notification.urgent ? key : notification.key });
    if (!slot) return;
    const holders = await Promise.all(batch.map(({ subject }) => claims.take(pushKey(subject.key))));
    for (const [at, one] of batch.entries()) one.pushed = holders[at] === "finished";
    const ours = await this.withRoom(batch.filter((_, at) => holders[at] === "ours"));
    // A summary shows only the last few, so the rest need no name.
    const worded = await Promise.all(
      ours.map(({ subject }, at) => (at < ours.length - SUMMARY_LINES ? subject.notification : wordingOf(subject))),
    );
    const current = new Set(this.context.announced());
    const notifications = worded.filter((_, at) => current.has(ours[at] as Announced));
    const settle = (how: "finish" | "giveUp"): Promise<unknown> =>
      Promise.allSettled(ours.map(({ subject }) => claims[how](pushKey(subject.key))));
    if (notifications.length === 0) return;
    try {
      const summary = { ...summarize(notifications), item: notifications.find(({ item }) => item)?.item };
      await slot.push(summary, sequenceOf(ours.filter((one) => current.has(one))));
    } catch (error) {
      await settle("giveUp");
      throw error;
    }
    this.failing = false;
    this.backoff.reset();
    for (const one of ours) one.pushed = true;
    await settle("finish");
  }

  /** Returns those that the daily limit has room for, and lets go of the others' claims. */
  private async withRoom(claimed: readonly Announced[]): Promise<Announced[]> {
    const { claims, pusher } = this.context;
    const room = await Promise.all(claimed.map(({ subject }) => pusher.hasRoom(subject.notification)));
    const held = claimed.filter((_, at) => !room[at]);
    // News would be stale by the time that there is room again.
    for (const one of held) [one.pushed, one.heldAt] = [isNews(one), Date.now()];
    await Promise.allSettled(held.map((one) => claims[one.pushed ? "finish" : "giveUp"](pushKey(one.subject.key))));
    return claimed.filter((_, at) => room[at]);
  }
}
