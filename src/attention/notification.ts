import * as v from "valibot";
import type { NotificationText } from "../desktop/push.ts";
import { oneLine, printable, shorten } from "../protocol/text.ts";
import { type Asker, askerKey, describeAsker, type Target } from "../session/asker.ts";
import { refOf } from "../session/ref.ts";
import { Sender } from "../store/pending.ts";

/** A desktop's notification has no room for more. The inbox keeps the whole text. */
const [MAX_TITLE, MAX_BODY] = [200, 1000];

/** Something to tell the person. */
export const Notification = v.object({
  /**
   * A `message` is an agent's own words. A `report` is ovvi's word about an agent or a job. An `offer` points to a pane
   * that is out of view. `pending` says that an item waits, and a `fault` is the listener's word about a machine.
   */
  reason: v.picklist(["message", "report", "offer", "pending", "fault"]),
  sender: Sender,
  /** Notifications with one key and one allowance share one rate limit. */
  key: v.string(),
  /** Where a click leads. */
  at: v.optional(v.object({ machine: v.string(), session: v.string(), pane: v.string() })),
  title: v.string(),
  body: v.string(),
  /** When it was sent, as ISO text, if that was not now. */
  time: v.optional(v.string()),
  /** Its request waited in the mailbox for a listener. */
  late: v.optional(v.boolean()),
  /** An agent cannot go on without the person. */
  urgent: v.optional(v.boolean()),
  /** The id of a detached request. Its caller has been told that it will not be lost, so a limit may only delay it. */
  request: v.optional(v.string()),
  /** What it is about. The next notification on that topic takes its place, and it can be withdrawn. */
  topic: v.optional(v.string()),
  /** The id of the pending item that it tells of. */
  item: v.optional(v.string()),
});
export type Notification = v.InferOutput<typeof Notification>;

/** A machine's sandboxes, and its urgent notifications, have limits of their own, so that a flood of one sort stops no other. */
export function shareOf({ sender, urgent = false }: Notification): string {
  return JSON.stringify([sender.machineId, sender.confined, urgent]);
}

/**
 * What ovvi sends by itself never uses up what `notify` may send, and a flood of offers delays no report. A report and
 * a pending item can tell of the same wait, so they count together.
 */
export function allowanceOf(notification: Notification): string {
  return `${notification.reason === "pending" ? "report" : notification.reason} ${shareOf(notification)}`;
}

export function senderOf(asker: Asker): Sender {
  const { machine, confined, agent = null } = asker;
  const { session, pane } = asker.terminalPane ?? asker;
  const source = describeAsker(asker);
  return {
    machineId: machine.id,
    machine: machine.name,
    session: session.name,
    pane: pane.id,
    agent,
    confined,
    source,
  };
}

/** The part of a notification that says who sends it, and where it leads. */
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
