import type { PushHold } from "../protocol/push-trouble.ts";
import type { Notification } from "./notification.ts";
import type { PushState } from "./push-record.ts";

/** ntfy.sh takes this many messages a day. The numbers below shrink in proportion for a server that takes fewer. */
export const USUAL_LIMIT = 250;
/** A sender that has had this many pushes of one sort today gives way to the others. */
const SHARE = 50;
/** A push is held back once no more than this many of the day's messages are left. */
const KEPT = { news: 100, newsOverShare: 150, waitingOverShare: 25 };
/** A machine can make up senders, which must not fill the store. */
const MAX_SENDERS = 500;

/** A sandbox can pass for any number of agents, so a machine's sandboxes are one sender. */
function senderKey({ sender: { machineId, confined, agentId, source }, urgent = false }: Notification): string {
  return Bun.hash(JSON.stringify([machineId, urgent, confined || (agentId ?? source)])).toString(36);
}

function scaled(count: number, { allowance }: PushState): number {
  return Math.ceil((count * Math.min(allowance?.limit ?? USUAL_LIMIT, USUAL_LIMIT)) / USUAL_LIMIT);
}

/** Returns how many of the day's messages this push must leave to others. */
export function keptFrom(notification: Notification, state: PushState): number {
  const isOverShare = (state.sent[senderKey(notification)] ?? 0) >= scaled(SHARE, state);
  if (notification.urgent) return isOverShare ? scaled(KEPT.waitingOverShare, state) : 0;
  return scaled(isOverShare ? KEPT.newsOverShare : KEPT.news, state);
}

export function holdOf({ urgent }: Notification): PushHold {
  return urgent ? "asker_held" : "news_held";
}

export function countPush(notification: Notification, { sent }: PushState): void {
  const key = senderKey(notification);
  if (key in sent || Object.keys(sent).length < MAX_SENDERS) sent[key] = (sent[key] ?? 0) + 1;
}
