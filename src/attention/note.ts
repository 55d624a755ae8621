import type { NotificationText } from "../desktop/push.ts";
import { oneLine, printable, shorten } from "../protocol/text.ts";
import { type Asker, askerKey, describeAsker, type Target } from "../session/asker.ts";
import { type PaneRef, refOf } from "../session/ref.ts";
import type { Sender } from "../store/pending.ts";

/** A desktop's notification has no room for more. The inbox keeps the whole text. */
const [MAX_TITLE, MAX_BODY] = [200, 1000];

/** Something to tell the person. */
export interface Note {
  /**
   * A `message` is an agent's own words. An `offer` points to a pane that is out of view. `pending` says that an item
   * waits, and a `fault` is the listener's word about a machine.
   */
  reason: "message" | "offer" | "pending" | "fault";
  sender: Sender;
  /** Notes with one key share one rate limit. */
  key: string;
  /** Where a click leads. */
  at?: PaneRef;
  title: string;
  body: string;
  /** Its request waited in the mailbox for a listener. */
  late?: boolean;
  /** Its caller has been told that it will not be lost, so the rate limit may only delay it. */
  mustDeliver?: boolean;
}

export function senderOf(asker: Asker): Sender {
  const { machine, session, pane, agent = null } = asker;
  const source = describeAsker(asker);
  return { machineId: machine.id, machine: machine.name, session: session.name, pane: pane.id, agent, source };
}

/** The part of a note that says who sends it, and where it leads. */
export function sentBy(asker: Asker, target: Target = asker): Pick<Note, "sender" | "key" | "at"> {
  return { sender: senderOf(asker), key: askerKey(asker), at: refOf(target) };
}

export function textOf({ sender, title, body }: Note): NotificationText {
  return {
    title: shorten(oneLine(title), MAX_TITLE),
    body: shorten(printable(body.replaceAll("\r\n", "\n")), MAX_BODY),
    source: oneLine(sender.source),
  };
}
