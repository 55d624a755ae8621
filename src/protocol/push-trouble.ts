/** `used_up` is the server's daily limit, `busy` its limit on requests, and `refused` any other status. */
export const PUSH_FAILURES = ["unreachable", "denied", "used_up", "busy", "refused"] as const;
export type PushFailureCause = (typeof PUSH_FAILURES)[number];

/** What is held back to spare the server's daily limit: news, or what waits for a sender that has had its share. */
export const PUSH_HOLDS = ["news_held", "asker_held"] as const;
export type PushHold = (typeof PUSH_HOLDS)[number];

/** Why pushes do not arrive. It has no free text, so it cannot carry the address or the token. */
export interface PushTrouble {
  cause: PushFailureCause | PushHold;
  /** In milliseconds since 1970. */
  since: number;
  /** The HTTP status of the latest refusal. */
  status?: number;
}

/** ntfy starts its daily count again at midnight UTC. */
export function allowanceEnd(now: number): number {
  return new Date(now).setUTCHours(24, 0, 0, 0);
}
