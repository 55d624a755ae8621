import type { Config } from "../config/schema.ts";
import type { Desktop } from "../desktop/desktop.ts";
import { bodyWithSource, type Message, push } from "../desktop/push.ts";
import type { Machine } from "../machine/machine.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import { oneLine, printable, shorten } from "../protocol/text.ts";
import { type Asker, askerKey, describeAsker, type Target } from "../session/asker.ts";
import type { Inbox } from "../store/inbox.ts";
import { Gate } from "./gate.ts";

/** A banner has no room for more. The inbox keeps the whole text. */
const [BANNER_TITLE, BANNER_BODY] = [200, 1000];

export type Via = "inbox" | "desktop" | "herdr" | "push";

export interface Note {
  asker: Asker;
  /** Where a click leads. */
  target: Target;
  title: string;
  body: string;
}

interface Parts {
  config(): Config;
  desktop: Desktop;
  inbox: Inbox;
  now(): number;
  warn(message: string): void;
}

/** The one way by which any command gets the person's attention. */
export class Notifier {
  private readonly gate: Gate;

  constructor(private readonly parts: Parts) {
    this.gate = new Gate(parts.now);
  }

  /** Gives what took it. */
  async send(note: Note): Promise<Via[]> {
    const { asker, title, body } = note;
    if (!this.parts.config().notifications) return [this.keep(note)];
    const release = this.gate.reserve(asker.machine.id, askerKey(asker));
    const message = {
      title: shorten(oneLine(title), BANNER_TITLE),
      body: shorten(printable(body.replaceAll("\r\n", "\n")), BANNER_BODY),
      source: oneLine(describeAsker(asker)),
    };
    const [kept, shown, pushed] = await Promise.allSettled([
      (async () => this.keep(note))(),
      this.show(note, message),
      this.push(message),
    ]);
    const outcomes = [kept, shown, pushed];
    const via = outcomes.flatMap((outcome) => (outcome.status === "fulfilled" && outcome.value ? outcome.value : []));
    const faults = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? messageOf(outcome.reason) : []));
    const reached = via.some((way) => way !== "inbox");
    if (faults.length > 0 && !reached) release();
    if (faults.length > 0 && (!reached || shown.status === "rejected")) {
      throw new OvviError("failed", `${faults.join("; ")} (it reached: ${via.join(", ") || "nothing"})`);
    }
    for (const fault of faults) this.parts.warn(fault);
    return via;
  }

  /** The listener's own word about a machine. No agent sends it, and it comes once for each fault. */
  async alert({ id, name }: Machine, title: string, body: string): Promise<void> {
    this.parts.inbox.add({ machineId: id, machine: name, session: "", pane: "", agent: null, title, body });
    if (!this.parts.config().notifications) return;
    const message = { title, body, source: "ovvi" };
    await Promise.all([this.parts.desktop.notify(message, () => {}), this.push(message)]);
  }

  private keep({ asker, target, title, body }: Note): Via {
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

  private async show({ asker, target }: Note, message: Message): Promise<Via | undefined> {
    const clicked = (): void => {
      target.session.focus(target.pane.id).catch((error: unknown) => this.parts.warn(messageOf(error)));
    };
    if (await this.parts.desktop.notify(message, clicked)) return "desktop";
    return (await asker.session.toast(message.title, bodyWithSource(message))) ? "herdr" : undefined;
  }

  private async push(message: Message): Promise<Via | undefined> {
    const settings = this.parts.config().push;
    if (!settings) return undefined;
    await push(settings, message);
    return "push";
  }
}
