import * as v from "valibot";
import type { NotificationText } from "../desktop/push.ts";
import { oneLine, printable, shorten } from "../protocol/text.ts";
import { type Asker, askerKey, describeAsker, type Target } from "../session/asker.ts";
import { refOf } from "../session/ref.ts";
import { Sender } from "../store/pending.ts";

/** A desktop's notification has no room for a longer title or body. The inbox keeps the whole text. */
const [MAX_TITLE, MAX_BODY] = [200, 1000];

export const Notification = v.object({
  /**
   * A `message` is an agent's own words. A `report` is from ovvi, about an agent or a job. An `offer` points to a pane
   * that is out of view. `pending` says that an item waits, and a `fault` is from the listener, about a machine.
   */
  reason: v.picklist(["message", "report", "offer", "pending", "fault"]),
  sender: Sender,
  /** Notifications with the same key and the same `limitGroup` share a rate limit. */
  key: v.string(),
  /** Where a click leads. */
  at: v.optional(v.object({ machine: v.string(), session: v.string(), pane: v.string() })),
  title: v.string(),
  body: v.string(),
  /** When the notification was sent, as ISO text. The default is now. */
  time: v.optional(v.string()),
  /** The notification's request waited in the mailbox for a listener. */
  late: v.optional(v.boolean()),
  /** An agent cannot go on without the person. */
  urgent: v.optional(v.boolean()),
  /** The id of a detached request, or of an agent's event. A limit may only delay the notification. */
  request: v.optional(v.string()),
  /** A notification replaces the previous one with the same topic, and can be withdrawn by its topic. */
  topic: v.optional(v.string()),
  /** The id of the pending item that the notification announces. */
  item: v.optional(v.string()),
});
export type Notification = v.InferOutput<typeof Notification>;

/** A machine's sandboxes and its urgent notifications have separate limits, so a flood of one sort stops no other. */
export function senderGroup({ sender, urgent = false }: Notification): string {
  return JSON.stringify([sender.machineId, sender.confined, urgent]);
}

/**
 * Each reason has its own limit, so ovvi's own notifications never use up what `notify` may send, and a flood of offers
 * delays no report. A report and a pending item can announce the same wait, so they count together.
 */
export function limitGroup(notification: Notification): string {
  return `${notification.reason === "pending" ? "report" : notification.reason} ${senderGroup(notification)}`;
}

/** Whether the notification tells of a subject, which is pushed separately, by whichever listener can. */
export function isOfSubject({ reason, topic }: Notification): boolean {
  return reason === "pending" || topic !== undefined;
}

export function senderOf(asker: Asker): Sender {
  const { machine, confined, agent = null, agentId } = asker;
  const { session, pane } = asker.terminalPane ?? asker;
  const source = describeAsker(asker);
  return {
    machineId: machine.id,
    machine: machine.name,
    session: session.name,
    pane: pane.id,
    agent,
    agentId,
    confined,
    source,
  };
}

/** Returns the fields of a notification that say who sends it and where a click leads. */
export function sentBy(asker: Asker, target: Target = asker): Pick<Notification, "sender" | "key" | "at"> {
  return {
    sender: senderOf(asker),
    key: askerKey(asker),
    at: refOf(target === asker ? (asker.terminalPane ?? asker) : target),
  };
}

export function notificationText({ sender, title, body }: Notification): NotificationText {
  return {
    title: shorten(oneLine(title), MAX_TITLE),
    body: shorten(printable(body.replaceAll("\r\n", "\n")), MAX_BODY),
    source: oneLine(sender.source),
  };
}
