import type { RequestEvent } from "../machine/contract.ts";
import { DEFAULT_TIMEOUT_S, TAKE_DEADLINE_MS } from "../protocol/limits.ts";
import { secondsOf } from "../protocol/ring.ts";

/** A client with no ring file does not tell its timeout, but removes its files when that ends. */
export const NO_RING_S = 3600;

/** How long a request's caller waits, and has waited. Times are in milliseconds since 1970, by our clock. */
export interface Timing {
  posted: number;
  /** When the caller stops waiting. */
  deadline: number;
  /** When the caller stops waiting, if it is told that the request waits for the person. */
  longest: number;
  /** Whether the request waited in the mailbox for a listener. */
  late: boolean;
  /** Whether the request is detached, so that its caller has been promised that it will not be lost. */
  detached: boolean;
}

export function timingOf({ ring, age = 0 }: Pick<RequestEvent, "ring" | "age">): Timing {
  const seconds = ring ? (secondsOf(ring.timeout) ?? DEFAULT_TIMEOUT_S) : NO_RING_S;
  const posted = Date.now() - age;
  const late = ring?.detached === "queued" || (ring?.detached !== undefined && age > TAKE_DEADLINE_MS);
  return {
    deadline: posted + seconds * 1000,
    longest: posted + (secondsOf(ring?.longest) ?? seconds) * 1000,
    late,
    posted,
    detached: ring?.detached !== undefined,
  };
}
