import * as v from "valibot";
import { onAbort } from "../async/abort.ts";
import { oneLine, shorten } from "../protocol/text.ts";
import type { HeldNotifications } from "../store/held-notifications.ts";
import { isOfSubject, Notification, notificationText, senderGroup } from "./notification.ts";

/** The pause before a summary is shown. Requests that were queued arrive within moments of each other. */
const QUIET_MS = 700;
export const SUMMARY_LINES = 5;
/** The limit for a line's words, and for its sender. */
const LINE_LENGTH = 98;
/** Older notifications are dropped from the digest, but are still in the inbox. */
const HELD_PER_GROUP = 1000;

const StoredNotification = v.pipe(v.string(), v.parseJson(), Notification);

interface Held {
  notification: Notification;
  row: number;
}

interface DigestContext {
  records: HeldNotifications;
  /** Shows a notification, or returns false if its rate limit does not allow that yet. */
  show(notification: Notification): boolean;
  /** Returns false once the notification's subject is over. */
  isCurrent(notification: Notification): boolean;
  signal: AbortSignal;
}

/**
 * Holds notifications that cannot be shown now but must not be lost. When the rate limit allows, it shows one summary
 * of a machine's late notifications, and one for each asker's others. Urgent ones get separate summaries.
 */
export class Digest {
  private readonly groups = new Map<string, { held: Held[]; timer?: ReturnType<typeof setTimeout> }>();

  constructor(private readonly context: DigestContext) {
    for (const { id, contents } of context.records.all()) {
      const parsed = v.safeParse(StoredNotification, contents);
      if (parsed.success) this.hold({ notification: parsed.output, row: id });
    }
    onAbort(context.signal, () => {
      for (const { timer } of this.groups.values()) clearTimeout(timer);
    });
  }

  add(whole: Notification): void {
    const { title, body } = notificationText(whole);
    const notification = { ...whole, title, body };
    this.hold({ notification, row: this.context.records.add(JSON.stringify(notification)) });
  }

  withdraw(topic: string): void {
    for (const group of this.groups.values()) {
      this.forget(group.held.filter(({ notification }) => notification.topic === topic));
      group.held = group.held.filter(({ notification }) => notification.topic !== topic);
    }
  }

  private hold(held: Held): void {
    const name = senderGroup(held.notification);
    const group = this.groups.get(name) ?? { held: [] };
    this.groups.set(name, group);
    group.held.push(held);
    this.forget(group.held.splice(0, Math.max(0, group.held.length - HELD_PER_GROUP)));
    if (group.timer && !held.notification.late) return;
    clearTimeout(group.timer);
    group.timer = setTimeout(() => this.flush(name), QUIET_MS);
  }

  private flush(name: string): void {
    const { show, isCurrent } = this.context;
    const group = this.groups.get(name);
    if (!group) return;
    const batches = Map.groupBy(group.held, ({ notification }) => (notification.late ? "queued" : notification.key));
    group.held = [...batches].flatMap(([key, batch]) => {
      const notifications = batch.map(({ notification }) => notification).filter(isCurrent);
      // A summary is pushed if it has anything that is not pushed by itself.
      const pushed = notifications.every(isOfSubject) ? {} : { topic: undefined };
      if (notifications.length > 0 && !show({ ...summarize(notifications), ...pushed, key })) return batch;
      this.forget(batch);
      return [];
    });
    if (group.held.length === 0) this.groups.delete(name);
    else group.timer = setTimeout(() => this.flush(name), QUIET_MS);
  }

  private forget(held: readonly Held[]): void {
    for (const { row } of held) this.context.records.remove(row);
  }
}

export function summarize(notifications: readonly Notification[]): Notification {
  const last = notifications.at(-1) as Notification;
  if (notifications.length === 1) return last;
  const { source, agentId, machine } = last.sender;
  const isMixed = notifications.some(({ sender }) => (agentId ? sender.agentId !== agentId : sender.source !== source));
  const lines = notifications.slice(-SUMMARY_LINES).map(({ title, body, sender }) => {
    const words = shorten(oneLine(body ? `${title}: ${body}` : title), LINE_LENGTH);
    return isMixed ? `${words} (${shorten(oneLine(sender.source), LINE_LENGTH)})` : words;
  });
  // A summary of several senders is none of theirs.
  const sender = isMixed ? { ...last.sender, source: machine, agentId: undefined } : last.sender;
  const what = last.urgent ? "things need you on" : "notifications from";
  return { ...last, sender, title: `${notifications.length} ${what} ${machine}`, body: lines.join("\n") };
}
