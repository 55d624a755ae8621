import type { Asker } from "../session/asker.ts";
import type { PendingRecord } from "../store/pending.ts";
import { type AnswerOf, type PayloadOf, PENDING_KINDS, type PendingItem, type PendingKindName } from "./kinds/table.ts";
import { senderOf, sentBy } from "./notification.ts";
import type { Notifier } from "./notifier.ts";
import type { PendingItems } from "./pending-items.ts";

/** A request's wait for the person. */
export interface Wait extends Pick<PendingRecord, "request" | "time" | "deadline" | "detached"> {
  asker: Asker;
  /** The request waited in the mailbox for a listener. */
  late: boolean;
  /** Text that a window can fetch. It is never stored or put in a notification. */
  attachment?: string;
  /** Set when the person is already looking, so that no notification is sent. */
  quiet?: boolean;
  /** The key of the notification's rate limit. The default is the asker's key. */
  key?: string;
  /** Aborting this signal withdraws the item. */
  signal: AbortSignal;
}

/** Stores an item, notifies the person, and returns their answer. Throws `declined` or `timeout`. */
export async function askPerson<Name extends PendingKindName>(
  { pending, notifier }: { pending: PendingItems; notifier: Notifier },
  kind: Name,
  payload: PayloadOf<Name>,
  { asker, request, time, deadline, late, detached, attachment, quiet, key, signal }: Wait,
): Promise<AnswerOf<Name>> {
  const { describe, printed } = PENDING_KINDS[kind];
  // One request can need two consents, and a late click on the first must not give the second.
  const id = printed ? request.id : crypto.randomUUID();
  const item = { id, time, ...senderOf(asker), kind, payload, deadline, request, detached } as PendingItem;
  pending.add(item, attachment);
  if (!quiet && deadline > Date.now()) {
    void notifier.send({
      reason: "pending",
      ...sentBy(asker),
      ...(key && { key }),
      ...describe(payload),
      late,
      urgent: true,
      item: id,
    });
  }
  return (await pending.answerTo(item, signal)) as AnswerOf<Name>;
}
