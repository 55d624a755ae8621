import { PENDING_KINDS, type PendingItem } from "./kinds/table.ts";
import type { Notification } from "./notification.ts";

/** Something that cannot go on without the person: a pending item, or an agent that needs them in its terminal. */
export interface Waiting {
  /** The same after a restart. */
  key: string;
  /** The key of an agent's wait, which a push of this tells of too. */
  covers?: string;
  notification: Notification;
  /** It began under the person's eyes, at this time in milliseconds since 1970. */
  attendedAt?: number;
}

export function waitingItem(item: PendingItem): Waiting {
  const { id, machineId, machine, session, pane, agent, confined, source, request, kind, payload } = item;
  const { title, body } = PENDING_KINDS[kind].describe(payload as never);
  const sender = { machineId, machine, session, pane, agent, confined, source };
  // Not its id, because a consent is asked for again after a restart, under a new one.
  const key = JSON.stringify([machineId, request.mailbox, request.id, kind, title.slice(0, 100)]);
  return { key, notification: { reason: "pending", sender, key, title, body, urgent: true, item: id } };
}
