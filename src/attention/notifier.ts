import type { Config } from "../config/schema.ts";
import type { Desktop } from "../desktop/desktop.ts";
import { bodyWithSource, type NotificationText, push } from "../desktop/push.ts";
import type { Machine } from "../machine/machine.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import { oneLine, printable, shorten } from "../protocol/text.ts";
import { type Asker, askerKey, describeAsker, type Target } from "../session/asker.ts";
import { refOf } from "../session/ref.ts";
import type { Inbox } from "../store/inbox.ts";
import type { View } from "../view/view.ts";
import { Digest } from "./digest.ts";
import { RateLimiter } from "./rate-limiter.ts";

/** A banner has no room for more. The inbox keeps the whole text. */
const [BANNER_TITLE, BANNER_BODY] = [200, 1000];

const WAYS = ["inbox", "window", "desktop", "herdr", "push"] as const;
export type Via = (typeof WAYS)[number];

export interface Note {
  asker: Asker;
  /** Where a click leads. */
  target: Target;
  title: string;
  body?: string;
}

interface Parts {
  config(): Config;
  desktop: Desktop;
  view: View;
  inbox: Inbox;
  now(): number;
  warn(message: string): void;
}

function messageFor({ asker, title, body = "" }: Note): NotificationText {
  return {
    title: shorten(oneLine(title), BANNER_TITLE),
    body: shorten(printable(body.replaceAll("\r\n", "\n")), BANNER_BODY),
    source: oneLine(describeAsker(asker)),
  };
}

/** The one way by which any command gets the person's attention. */
export class Notifier {
  private readonly rateLimiter: RateLimiter;
  private readonly digest = new Digest((note, key) => this.ringIfFree(note, key));

  constructor(private readonly parts: Parts) {
    this.rateLimiter = new RateLimiter(parts.now);
  }

  /** Gives what took it. */
  async send(note: Note): Promise<Via[]> {
    if (!this.parts.config().notifications) return [this.keep(note)];
    const release = this.rateLimiter.reserve(note.asker.machine.id, askerKey(note.asker));
    return this.deliver(note, release, [(async () => this.keep(note))(), this.notice(note)]);
  }

  /** One that is late, or meets the limit, goes into the inbox now and into one summary later. */
  async sendPatiently(note: Note, late: boolean): Promise<Via[]> {
    const { asker } = note;
    if (!late && this.rateLimiter.isFree(asker.machine.id, askerKey(asker))) return this.send(note);
    const kept = this.keep(note);
    if (this.parts.config().notifications) this.notice(note);
    this.digest.add(note, late);
    return [kept];
  }

  /** Only the banner, for what the window and the inbox show by themselves. It is never refused. */
  ring(note: Note, late: boolean): void {
    if (late || !this.ringIfFree(note, askerKey(note.asker))) this.digest.add(note, late);
  }

  private ringIfFree(note: Note, key: string): boolean {
    const { id } = note.asker.machine;
    if (!this.parts.config().notifications) return true;
    if (!this.rateLimiter.isFree(id, key)) return false;
    this.deliver(note, this.rateLimiter.reserve(id, key), []).catch((error: unknown) =>
      this.parts.warn(messageOf(error)),
    );
    return true;
  }

  private async deliver(note: Note, release: () => void, others: (Promise<Via> | Via | undefined)[]): Promise<Via[]> {
    const message = messageFor(note);
    const outcomes = await Promise.allSettled([this.show(note, message), this.push(message), ...others]);
    const [shown] = outcomes;
    const via = WAYS.filter((way) =>
      outcomes.some((outcome) => outcome.status === "fulfilled" && outcome.value === way),
    );
    const faults = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? messageOf(outcome.reason) : []));
    const reached = via.some((way) => way !== "inbox");
    if (faults.length > 0 && !reached) release();
    if (faults.length > 0 && (!reached || shown.status === "rejected")) {
      throw new OvviError("failed", `${faults.join("; ")} (it reached: ${via.join(", ") || "nothing"})`);
    }
    for (const fault of faults) this.parts.warn(fault);
    return via;
  }

  /** Points to a pane that is out of view: by a notice, or with no window by a notification. False if neither showed. */
  async offer(note: Note): Promise<boolean> {
    const { windows, notices } = this.parts.view;
    if (windows.count === 0) return (await this.send(note)).some((way) => way !== "inbox");
    notices.add({ ...messageFor(note), at: refOf(note.target), offer: true });
    return true;
  }

  /** The listener's own word about a machine. No agent sends it, and it comes once for each fault. */
  async alert({ id, name }: Machine, title: string, body: string): Promise<void> {
    const { inbox, config, desktop, view } = this.parts;
    inbox.add({ machineId: id, machine: name, session: "", pane: "", agent: null, title, body });
    if (!config().notifications) return;
    const message = { title, body, source: "ovvi" };
    const shown = view.windows
      .postNotification(message, undefined)
      .then((posted) => posted || desktop.notify(message, () => {}));
    await Promise.all([shown, this.push(message)]);
  }

  private keep({ asker, target, title, body = "" }: Note): Via {
    this.parts.inbox.add({
      machineId: asker.machine.id,
      machine: asker.machine.name,
      session: target.session.name,
      pane: target.pane.id,
      agent: asker.agent ?? null,
      title,
      body,
    });
    return "inbox";
  }

  private notice(note: Note): Via | undefined {
    const { windows, notices } = this.parts.view;
    if (windows.count > 0) notices.add({ ...messageFor(note), at: refOf(note.target), offer: false });
    return windows.visible().length > 0 ? "window" : undefined;
  }

  /** One banner, from the first that can post it. */
  private async show({ asker, target }: Note, message: NotificationText): Promise<Via | undefined> {
    const { view, desktop, warn } = this.parts;
    const clicked = (): void => {
      view.windows.show(refOf(target));
      target.session.focus(target.pane.id).catch((error: unknown) => warn(messageOf(error)));
    };
    if (await view.windows.postNotification(message, refOf(target))) return "window";
    if (await desktop.notify(message, clicked)) return "desktop";
    return (await asker.session.toast(message.title, bodyWithSource(message))) ? "herdr" : undefined;
  }

  private async push(message: NotificationText): Promise<Via | undefined> {
    const settings = this.parts.config().push;
    if (!settings || this.parts.view.windows.inUse()) return undefined;
    await push(settings, message);
    return "push";
  }
}
