import type { Config } from "../config/schema.ts";
import type { Desktop } from "../desktop/desktop.ts";
import { bodyWithSource, type NotificationText, push } from "../desktop/push.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { Inbox } from "../store/inbox.ts";
import type { Windows } from "../view/windows.ts";
import { Digest } from "./digest.ts";
import { type Note, textOf } from "./note.ts";
import type { Notices } from "./notices.ts";
import { RateLimiter } from "./rate-limiter.ts";

const WAYS = ["inbox", "window", "desktop", "herdr", "push"] as const;
export type Via = (typeof WAYS)[number];

interface NotifierContext {
  config(): Config;
  desktop: Pick<Desktop, "notify">;
  windows: Windows;
  notices: Notices;
  sessionIndex: SessionIndex;
  inbox: Inbox;
  now(): number;
  warn(message: string): void;
}

/** Whether any of these is more than the inbox. */
export function reached(via: readonly Via[]): boolean {
  return via.some((way) => way !== "inbox");
}

/** The one way by which anything gets the person's attention. */
export class Notifier {
  private readonly rateLimiter: RateLimiter;
  private readonly digest = new Digest((note) => this.postIfFree(note));

  constructor(private readonly context: NotifierContext) {
    this.rateLimiter = new RateLimiter(context.now);
  }

  /** Gives what took it. A note about a pending item never fails, because the item is there to be seen all the same. */
  async send(note: Note): Promise<Via[]> {
    const { config, windows, notices } = this.context;
    const { reason, sender, key, at } = note;
    if (reason === "pending") {
      if (note.late || !this.postIfFree(note)) this.digest.add(note);
      return [];
    }
    if (reason === "offer" && at && windows.count > 0) {
      notices.add({ ...textOf(note), at, offer: true });
      return ["window"];
    }
    if (!config().notifications) return [this.keep(note)];
    if (note.mustDeliver && (note.late || !this.rateLimiter.isFree(sender.machineId, key))) {
      const kept = this.keep(note);
      this.addNotice(note);
      this.digest.add(note);
      return [kept];
    }
    // A fault comes once for each cause, and no agent can send one.
    const release = reason === "fault" ? (): void => {} : this.rateLimiter.reserve(sender.machineId, key);
    return this.post(note, release, [(async () => this.keep(note))(), this.addNotice(note)]);
  }

  private postIfFree(note: Note): boolean {
    const { config, warn } = this.context;
    if (!config().notifications) return true;
    if (!this.rateLimiter.isFree(note.sender.machineId, note.key)) return false;
    const release = this.rateLimiter.reserve(note.sender.machineId, note.key);
    this.post(note, release, []).catch((error: unknown) => warn(messageOf(error)));
    return true;
  }

  private async post(note: Note, release: () => void, others: (Promise<Via> | Via | undefined)[]): Promise<Via[]> {
    const text = textOf(note);
    const outcomes = await Promise.allSettled([this.show(note, text), this.push(text), ...others]);
    const [shown] = outcomes;
    const via = WAYS.filter((way) => outcomes.some((one) => one.status === "fulfilled" && one.value === way));
    const faults = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? messageOf(outcome.reason) : []));
    if (faults.length > 0 && !reached(via)) release();
    if (faults.length > 0 && (!reached(via) || shown.status === "rejected")) {
      throw new OvviError("failed", `${faults.join("; ")} (it reached: ${via.join(", ") || "nothing"})`);
    }
    for (const fault of faults) this.context.warn(fault);
    return via;
  }

  private keep({ sender: { machineId, machine, agent }, at, title, body }: Note): Via {
    this.context.inbox.add({
      machineId,
      machine,
      agent,
      session: at?.session ?? "",
      pane: at?.pane ?? "",
      title,
      body,
    });
    return "inbox";
  }

  private addNotice(note: Note): Via | undefined {
    const { windows, notices } = this.context;
    if (!note.at || windows.count === 0) return undefined;
    notices.add({ ...textOf(note), at: note.at, offer: false });
    return windows.visible().length > 0 ? "window" : undefined;
  }

  /** One notification, from the first that can post it. */
  private async show({ sender, at }: Note, text: NotificationText): Promise<Via | undefined> {
    const { windows, desktop, sessionIndex, warn } = this.context;
    const clicked = (): void => {
      if (!at) return;
      windows.show(at);
      sessionIndex
        .session(at)
        ?.focus?.(at.pane)
        .catch((error: unknown) => warn(messageOf(error)));
    };
    if (await windows.postNotification(text, at)) return "window";
    if (await desktop.notify(text, clicked)) return "desktop";
    const session = sessionIndex.session({ machine: sender.machineId, session: sender.session });
    return (await session?.toast?.(text.title, bodyWithSource(text))) ? "herdr" : undefined;
  }

  private async push(text: NotificationText): Promise<Via | undefined> {
    const settings = this.context.config().push;
    if (!settings || this.context.windows.inUse()) return undefined;
    await push(settings, text);
    return "push";
  }
}
