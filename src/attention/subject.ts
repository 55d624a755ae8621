import { PENDING_KINDS, type PendingItem } from "./kinds/table.ts";
import type { Notification } from "./notification.ts";
import type { Reported } from "./other-listeners.ts";

/** Something on a machine that the person should hear of, for as long as it lasts. */
export interface Subject {
  /** The same for every listener, and after a restart. */
  key: string;
  /** When it began, in milliseconds since 1970. */
  since: number;
  /** It is `urgent` if something waits for the person. Otherwise it is news, such as a finished turn. */
  notification: Notification;
  /** Returns the notification as the person gets it, with its agent's name, which may have to be read first. */
  worded?(): Promise<Notification>;
  /** Set if only a push is left to do. */
  told?: boolean;
  /** This listener took the request, and so is already the best placed to tell of it. */
  taken?: boolean;
  /** Whether the person is typing in the agent's own terminal. It may mark the news as seen. */
  isAttended?(): Promise<boolean>;
}

export async function wordingOf({ notification, worded }: Subject): Promise<Notification> {
  return (await worded?.()) ?? notification;
}

export function requestKey({ mailbox, id }: { mailbox?: string; id: string }): string {
  return `${mailbox} ${id}`;
}

export function itemKey({ kind, request, payload }: PendingItem): string {
  const { shared, describe } = PENDING_KINDS[kind];
  const key = requestKey(request);
  // One request can need two consents, and each is asked for again under a new id after a restart.
  return shared ? key : `${key} ${kind} ${Bun.hash(describe(payload).title).toString(36)}`;
}

export function itemSubject(item: PendingItem): Subject {
  const { id, time, machineId, machine, session, pane, agent, agentId, confined, source, kind, payload, late, taken } =
    item;
  const sender = { machineId, machine, session, pane, agent, agentId, confined, source };
  const at = { machine: machineId, session, pane };
  const words = PENDING_KINDS[kind].describe(payload);
  const key = agentId ?? JSON.stringify([machineId, session, pane, source]);
  const notification = { reason: "pending", sender, key, at, ...words, urgent: true, item: id, late } as const;
  return { key: itemKey(item), since: Date.parse(time), notification, taken };
}

/** Another listener has told of these, but may have no push address. */
export function otherSubjects(
  other: Reported,
  { id: machineId, name: machine }: { id: string; name: string },
): Subject[] {
  const held = other.held.map((item) => ({
    ...item,
    body: `${other.goneAt ? "To answer, wake" : "Answer it on"} ${other.name || "your other listener"}.`,
    urgent: true,
  }));
  return [...held, ...other.unpushed.map((one) => ({ ...one, urgent: false }))].map(
    ({ key, title, body, source, confined, urgent }) => {
      const sender = { machineId, machine, session: "", pane: "", agent: null, confined, source };
      return {
        key,
        since: Date.now(),
        told: true,
        notification: { reason: "message", sender, key, title, body, urgent },
      };
    },
  );
}
