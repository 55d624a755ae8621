import type { Asker } from "../session/asker.ts";
import type { PendingRecord } from "../store/pending.ts";
import { type PayloadOf, PENDING_KINDS, type PendingItem, type PendingKindName } from "./kinds/table.ts";
import { senderOf } from "./notification.ts";

/** A request's wait for the person. */
export interface Wait extends Pick<PendingRecord, "request" | "time" | "deadline" | "detached" | "late" | "taken"> {
  asker: Asker;
}

export function newItem<Name extends PendingKindName>(
  kind: Name,
  payload: PayloadOf<Name>,
  { asker, ...wait }: Wait,
): PendingItem {
  const { shared, printed } = PENDING_KINDS[kind];
  // One request can need two consents, and a late click on the first must not give the second.
  const id = shared || printed ? wait.request.id : crypto.randomUUID();
  return { id, ...senderOf(asker), kind, payload, ...wait } as PendingItem;
}
