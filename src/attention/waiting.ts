import { PENDING_KINDS, type PendingItem } from "./kinds/table.ts";
import type { Notification } from "./notification.ts";

/** Something that cannot go on without the person: a pending item, or an agent that needs them in its terminal. */
export interface Waiting {
  /** An identity that stays the same after a restart. */
  key: string;
  /** The key of an agent's wait that also counts as pushed when this is pushed. */
  covers?: string;
  notification: Notification;
  /** When the wait began, in milliseconds since 1970, if the person was watching then. */
  attendedAt?: number;
}

export function waitingItem(item: PendingItem): Waiting {
  const { id, machineId, machine, session, pane, agent, confined, source, request, kind, payload } = item;
  const { title, body } = PENDING_KINDS[kind].describe(payload as never);
  const sender = { machineId, machine, session, pane, agent, confined, source };
  // The key leaves out the item's id, because a consent is asked for again under a new id after a restart.
  const key = JSON.stringify([machineId, request.mailbox, request.id, kind, title.slice(0, 100)]);
  return { key, notification: { reason: "pending", sender, key, title, body, urgent: true, item: id } };
}
