import { pause } from "../async/abort.ts";
import { CLAIM_MS } from "../machine/agents.ts";
import { codeOf, messageOf } from "../protocol/errors.ts";
import { DETACHED_LIFETIME_MS, REQUEST_LIFETIME_MS, YIELD_MS } from "../protocol/limits.ts";
import type { Notifier } from "./notifier.ts";
import { type Announced, PUSH_TIMES, Pushes, type PushesContext, pushKey } from "./pushes.ts";
import { type Subject, wordingOf } from "./subject.ts";

export interface AnnouncerContext extends Omit<PushesContext, "announced"> {
  notifier: Pick<Notifier, "send" | "pushes" | "reservePush">;
  subjects(): Subject[];
  /** Whether another listener is better placed to tell the person. */
  isOutranked(): boolean;
}

/** Tells the person of each subject on one machine. The listeners that serve it claim each, so only one of them does. */
export class Announcer {
  private readonly current = new Map<string, Announced>();
  private readonly pushes: Pushes;

  constructor(
    private readonly context: AnnouncerContext,
    times = PUSH_TIMES,
  ) {
    this.pushes = new Pushes({ ...context, announced: () => [...this.current.values()] }, times);
  }

  async run(signal: AbortSignal): Promise<void> {
    this.update(signal);
    void this.pushes.run(signal);
    for await (const _ of this.context.changes.follow(signal)) this.update(signal);
  }

  private update(signal: AbortSignal): void {
    // A claim is kept only for a day.
    const recent = this.context.subjects().filter(({ since }) => Date.now() - since < DETACHED_LIFETIME_MS);
    const subjects = new Map(recent.map((subject) => [subject.key, subject]));
    for (const key of this.current.keys()) if (!subjects.has(key)) this.current.delete(key);
    for (const [key, subject] of subjects) {
      const known = this.current.get(key);
      if (known) known.subject = subject;
      else {
        const isFresh = Date.now() - subject.since < REQUEST_LIFETIME_MS;
        const announced = { subject, attended: (isFresh && subject.isAttended?.()) || Promise.resolve(false) };
        this.current.set(key, announced);
        this.tell(announced, !isFresh, signal).catch((error: unknown) => {
          if (codeOf(error) !== "closed" && !signal.aborted) this.context.warn(messageOf(error));
        });
      }
    }
  }

  private async tell(announced: Announced, late: boolean, signal: AbortSignal): Promise<void> {
    const { claims, notifier, isOutranked, isAtOwnWindow } = this.context;
    const { key, told, taken, notification } = announced.subject;
    // News that reached a window in use is never pushed, by this listener or another.
    if (!notification.urgent && isAtOwnWindow()) void claims.finish(pushKey(key)).catch(() => {});
    if (told) return;
    const attended = await announced.attended;
    if (!attended && !taken && isOutranked()) await pause(YIELD_MS, signal);
    while (!signal.aborted && this.current.get(key) === announced) {
      const claim = await claims.take({ key });
      if (claim === "finished") return;
      if (claim === "theirs") await pause(CLAIM_MS / 3, signal);
      else {
        try {
          const worded = attended ? undefined : await wordingOf(announced.subject);
          if (worded && !signal.aborted && this.current.get(key) === announced)
            await notifier.send({ ...worded, late: late || notification.late });
        } finally {
          if (!signal.aborted) await claims.finish({ key }).catch(() => {});
        }
        return;
      }
    }
  }
}
