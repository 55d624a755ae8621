import type { Config } from "../config/schema.ts";
import {
  type NotificationText,
  PushFailure,
  type PushOptions,
  type PushSettings,
  push,
  readAllowance,
} from "../desktop/push.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import type { PushHold, PushTrouble } from "../protocol/push-trouble.ts";
import { type Notification, notificationText } from "./notification.ts";
import { PushRecord, type PushState, type PushStorage } from "./push-record.ts";
import { countPush, holdOf, keptFrom, USUAL_LIMIT } from "./push-shares.ts";

/** Pushes that come within this time share one reading of the server's count. */
const READING_MS = 5000;
/** A server that gets too many requests lets few through, so for this long those are left to what waits. */
const BUSY_MS = 60_000;
/** The push that tells of a hold does not take one of this many last messages. */
const LAST_FEW = 5;
const HOLD_TEXTS: Record<PushHold, string> = {
  news_held: "Some finished turns and notifications go only to the inbox, to keep room for questions.",
  asker_held: "An agent or sandbox that has asked a lot is no longer pushed. Its requests wait in the window.",
};

interface PusherContext {
  config(): Config;
  storage: PushStorage;
  now(): number;
  warn(message: string): void;
}

/**
 * Sends every push, within the server's daily limit. The count is the server's own, since other listeners and other
 * programs draw on it too. Only if the server does not tell it does the listener count alone.
 */
export class Pusher {
  readonly changes: PushRecord["changes"];
  private readonly record: PushRecord;
  private reading?: { state: PushState; at: number; told: Promise<boolean> };
  private busyAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly context: PusherContext) {
    this.record = new PushRecord(context.storage, context.now);
    this.changes = this.record.changes;
  }

  troubles(): PushTrouble[] {
    return this.record.troubles(this.activeSettings());
  }

  /** Returns false if the notification is held back. */
  async sendIfRoom(notification: Notification): Promise<boolean> {
    const told = await this.readCountFor(notification);
    // Nothing is awaited between the check and the count, or a flood would all pass on one reading.
    if (this.holdsBack(notification, told)) return false;
    await this.send(notification);
    return true;
  }

  /** A false result counts as a push that was held back, and the person is told of that. */
  async hasRoom(notification: Notification): Promise<boolean> {
    return !this.holdsBack(notification, await this.readCountFor(notification));
  }

  async send(notification: Notification, sequence?: string): Promise<void> {
    const { urgent, item, topic, sender } = notification;
    const settings = this.settings();
    const isBusy = this.record.of(settings).failure?.cause === "busy";
    if (!urgent && isBusy && Math.abs(this.context.now() - this.busyAt) < BUSY_MS) throw new PushFailure("busy", 429);
    // A phone sees an agent only while its state is news.
    const agent = topic === undefined ? undefined : sender.agentId;
    await this.post(settings, notificationText(notification), { urgent, item, agent, sequence }, notification);
  }

  sendTest(): Promise<void> {
    return this.sendOwn("A test push", "");
  }

  /** These words are ovvi's own, so `push.details` need not hide them. */
  private async sendOwn(title: string, body: string): Promise<void> {
    await this.post({ ...this.settings(), details: true }, { title, body, source: "ovvi" });
  }

  private async post(
    settings: PushSettings,
    text: NotificationText,
    options: PushOptions = {},
    counted?: Notification,
  ): Promise<void> {
    const state = this.record.of(settings);
    // ntfy.sh bans an address that keeps posting after it has been refused.
    if (state.failure?.cause === "used_up" && (await this.readCount()) && (state.allowance?.left ?? 0) <= 0)
      throw new PushFailure("used_up", 429);
    const { allowance } = state;
    if (allowance) allowance.left--;
    try {
      const { isNtfy } = await push(settings, text, { ...options, origin: this.context.config().window.origin });
      if (counted) countPush(counted, state);
      state.failure = undefined;
      if (isNtfy && !allowance) {
        state.allowance ??= { limit: USUAL_LIMIT, left: USUAL_LIMIT };
        state.allowance.left--;
        await this.readCount();
      }
    } catch (error) {
      if (allowance) allowance.left++;
      if (error instanceof PushFailure) this.noteFailure(error, state);
      throw error;
    } finally {
      this.record.save(this.activeSettings());
    }
  }

  private noteFailure({ reason: cause, status }: PushFailure, state: PushState): void {
    state.failure = { cause, status, since: state.failure?.since ?? this.context.now() };
    if (cause === "busy") this.busyAt = this.context.now();
    if (cause === "used_up") state.allowance = { limit: state.allowance?.limit ?? USUAL_LIMIT, left: 0 };
  }

  private holdsBack(notification: Notification, told: boolean): boolean {
    const state = this.record.of(this.settings());
    const kept = keptFrom(notification, state);
    if (!state.allowance || kept === 0 || state.allowance.left > kept) return false;
    // With nothing left there is no room to keep, and the push fails. What waits is never held back on a guess.
    if (told ? state.allowance.left <= 0 : notification.urgent) return false;
    const cause = holdOf(notification);
    if (state.held.some((one) => one.cause === cause)) return true;
    state.held.push({ cause, since: this.context.now() });
    this.record.save(this.activeSettings());
    if (state.allowance.left > LAST_FEW)
      this.sendOwn("Fewer pushes until midnight UTC", HOLD_TEXTS[cause]).catch((error: unknown) =>
        this.context.warn(messageOf(error)),
      );
    return true;
  }

  /** What may take the last message does not wait for a reading. */
  private async readCountFor(notification: Notification): Promise<boolean> {
    return keptFrom(notification, this.record.of(this.settings())) > 0 && this.readCount();
  }

  /** Returns whether the server told its count. Only ntfy is asked, as another server may take any request for a push. */
  private async readCount(): Promise<boolean> {
    const [settings, at] = [this.settings(), this.context.now()];
    const state = this.record.of(settings);
    if (!state.allowance) return false;
    if (this.reading?.state !== state || Math.abs(at - this.reading.at) >= READING_MS) {
      const told = readAllowance(settings).then((allowance) => {
        state.allowance = allowance ?? state.allowance;
        return allowance !== undefined;
      });
      this.reading = { state, at, told };
    }
    return this.reading.told;
  }

  private activeSettings(): PushSettings | undefined {
    const { notifications, push } = this.context.config();
    return notifications ? push : undefined;
  }

  private settings(): PushSettings {
    const settings = this.context.config().push;
    if (!settings) throw new OvviError("failed", "the listener's config has no push.url");
    return settings;
  }
}
