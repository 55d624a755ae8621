import type { Config } from "../config/schema.ts";
import type { Desktop } from "../desktop/desktop.ts";
import { bodyWithSource, type NotificationText } from "../desktop/push.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { HeldNotifications } from "../store/held-notifications.ts";
import type { Inbox } from "../store/inbox.ts";
import type { Writer } from "../store/writer.ts";
import type { Windows } from "../view/windows.ts";
import { Digest } from "./digest.ts";
import type { Notices } from "./notices.ts";
import { isOfSubject, limitGroup, type Notification, notificationText, senderGroup } from "./notification.ts";
import type { PendingItems } from "./pending-items.ts";
import type { Pusher } from "./pusher.ts";
import { RateLimiter } from "./rate-limiter.ts";
import { Unpushed } from "./unpushed.ts";

const MAX_TOPICS = 1000;
/** A push server takes far fewer messages than a desktop does. */
const PUSHES_PER_MINUTE = 10;

const WAYS = ["inbox", "window", "desktop", "herdr", "push"] as const;
export type Via = (typeof WAYS)[number];

interface NotifierContext {
  config(): Config;
  desktop: Pick<Desktop, "notify">;
  pusher: Pusher;
  windows: Windows;
  notices: Notices;
  sessionIndex: SessionIndex;
  inbox: Inbox;
  heldNotifications: HeldNotifications;
  writer: Writer;
  pending: PendingItems;
  signal: AbortSignal;
  now(): number;
  warn(message: string): void;
}

/** Whether the notification reached anything besides the inbox. */
export function reached(via: readonly Via[]): boolean {
  return via.some((way) => way !== "inbox");
}

/** The one way by which anything gets the person's attention. */
export class Notifier {
  readonly unpushed = new Unpushed();
  private readonly rateLimiter: RateLimiter;
  private readonly digest: Digest;
  /** The inbox entry of the latest notification on each topic. */
  private readonly entries = new Map<string, number | undefined>();

  constructor(private readonly context: NotifierContext) {
    this.rateLimiter = new RateLimiter(context.now);
    this.digest = new Digest({
      records: context.heldNotifications,
      show: (notification) => this.postIfFree(notification),
      isCurrent: ({ item }) => item === undefined || context.pending.isOpen(item),
      signal: context.signal,
    });
  }

  /**
   * Returns the ways that took the notification. It never fails for a pending item, which is visible anyway, nor once
   * the person has been reached, or the sender would repeat it. `unshown` is told why the desktop did not show it.
   */
  async send(notification: Notification, unshown?: (fault: string) => void): Promise<Via[]> {
    const { config, windows, notices, inbox } = this.context;
    const { reason, sender, key, at, request } = notification;
    if (reason === "pending") {
      if (notification.late || !this.postIfFree(notification)) this.digest.add(notification);
      return [];
    }
    if (reason === "offer" && at && windows.count > 0) {
      notices.add({ ...notificationText(notification), at, key, agentId: sender.agentId, offer: true });
      return ["window"];
    }
    // An earlier run of the listener stored this notification, and stopped before it could answer the request.
    if (request && inbox.hasRequest(sender.machineId, request)) return ["inbox"];
    if (!config().notifications) return [await this.keep(notification).stored];
    const held =
      request !== undefined && (notification.late || !this.rateLimiter.isFree(limitGroup(notification), key));
    // A fault needs no rate limit: it comes once for each cause, and no agent can send one.
    const release =
      held || reason === "fault" ? (): void => {} : this.rateLimiter.reserve(limitGroup(notification), key);
    const { entry, stored } = this.keep(notification);
    if (notification.topic) this.entries.set(notification.topic, entry);
    if (this.entries.size > MAX_TOPICS) this.entries.delete(this.entries.keys().next().value ?? "");
    const noticed = this.addNotice(notification, entry);
    if (held) this.digest.add(notification);
    const via = held ? ["inbox" as const] : await this.post(notification, release, [stored, noticed], unshown);
    if (request) await stored;
    return via;
  }

  pushes(): boolean {
    const { notifications, push } = this.context.config();
    return notifications && push !== undefined;
  }

  /** Whether a push can bring the person to an item while no window is open. */
  leadsToPhone(): boolean {
    return this.pushes() && this.context.config().window.origin !== undefined;
  }

  /** Returns room for one push of a subject, unless the limit is reached. Room that no push has used is given back. */
  reservePush(like: Notification): (Disposable & { push: Pusher["send"] }) | undefined {
    const group = `push ${senderGroup(like)}`;
    if (!this.rateLimiter.isFree(group, like.key, PUSHES_PER_MINUTE)) return undefined;
    const release = this.rateLimiter.reserve(group, like.key);
    let used = false;
    return {
      push: async (notification, sequence) => {
        await this.context.pusher.send(notification, sequence);
        used = true;
      },
      [Symbol.dispose]: () => used || release(),
    };
  }

  /** Takes back the notifications on a topic that is over, as far as that is possible. */
  withdraw(topic: string): void {
    const { notices, inbox, writer } = this.context;
    this.digest.withdraw(topic);
    notices.deleteWhere(({ key }) => key === topic);
    const entry = this.entries.get(topic);
    if (this.entries.delete(topic) && entry)
      void writer.write(`inbox entry ${entry}`, () => inbox.markRead(entry, entry));
  }

  private postIfFree(notification: Notification): boolean {
    const { config, warn } = this.context;
    if (!config().notifications) return true;
    if (!this.rateLimiter.isFree(limitGroup(notification), notification.key)) return false;
    const release = this.rateLimiter.reserve(limitGroup(notification), notification.key);
    this.post(notification, release, []).catch((error: unknown) => warn(messageOf(error)));
    return true;
  }

  private async post(
    notification: Notification,
    release: () => void,
    others: (Promise<Via> | Via | undefined)[],
    unshown?: (fault: string) => void,
  ): Promise<Via[]> {
    const text = notificationText(notification);
    const outcomes = await Promise.allSettled([
      this.show(notification, text),
      isOfSubject(notification) || this.context.windows.inUse() ? undefined : this.push(notification),
      ...others,
    ]);
    const [shown] = outcomes;
    const via = WAYS.filter((way) => outcomes.some((one) => one.status === "fulfilled" && one.value === way));
    const faults = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? messageOf(outcome.reason) : []));
    if (faults.length > 0 && !reached(via)) {
      release();
      throw new OvviError("failed", `${faults.join("; ")} (it reached: ${via.join(", ") || "nothing"})`);
    }
    if (shown.status === "rejected") unshown?.(messageOf(shown.reason));
    for (const fault of faults) this.context.warn(fault);
    return via;
  }

  /**
   * Adds the notification to the inbox, and returns the entry's id if the store took it at once. A detached request is
   * not answered until `stored` resolves, so its notification outlasts a restart even if the disk is full.
   */
  private keep({ sender, at, title, body, time = new Date().toISOString(), request }: Notification): {
    entry?: number;
    stored: Promise<Via>;
  } {
    const { inbox, writer } = this.context;
    const place = { session: at?.session ?? "", pane: at?.pane ?? "" };
    let entry: number | undefined;
    const add = (): void => {
      entry = inbox.add({ ...sender, ...place, title, body, time, request: request ?? null });
    };
    const store = async (): Promise<Via> => {
      if (!request) add();
      else if (!(await writer.write(`notification ${request} from ${sender.machineId}`, add)))
        throw new OvviError("failed", "the inbox could not take the notification");
      return "inbox";
    };
    const stored = store();
    return { entry, stored };
  }

  private addNotice(notification: Notification, entry: number | undefined): Via | undefined {
    const { windows, notices } = this.context;
    if (!notification.at || windows.count === 0) return undefined;
    const { at, key, sender } = notification;
    notices.add({ ...notificationText(notification), at, key, agentId: sender.agentId, entry, offer: false });
    return windows.visible().length > 0 ? "window" : undefined;
  }

  /** Shows the notification once, in the first of a window, the desktop and herdr that can show it. */
  private async show({ sender, at }: Notification, text: NotificationText): Promise<Via | undefined> {
    const { windows, desktop, sessionIndex, warn } = this.context;
    const clicked = (): void => {
      if (!at) return;
      windows.show(at, sender.agentId);
      sessionIndex
        .session(at)
        ?.focus?.(at.pane)
        .catch((error: unknown) => warn(messageOf(error)));
    };
    if (await windows.postNotification(text, at, sender.agentId)) return "window";
    if (await desktop.notify(text, clicked)) return "desktop";
    const session = sessionIndex.session({ machine: sender.machineId, session: sender.session });
    return (await session?.toast?.(text.title, bodyWithSource(text))) ? "herdr" : undefined;
  }

  private async push(notification: Notification): Promise<Via | undefined> {
    const { config, pusher } = this.context;
    if (!config().push) return void this.unpushed.add(notification);
    return (await pusher.sendIfRoom(notification)) ? "push" : undefined;
  }
}
