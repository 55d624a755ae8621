import type { PushTrouble } from "./push-trouble.ts";

/** A listener's ranks, from worst to best placed to serve the person. */
export const RANKS = ["headless", "away", "in_use"] as const;
export type Rank = (typeof RANKS)[number];

export interface HeldItem {
  /** The key under which the item's push is claimed. */
  key: string;
  title: string;
  source: string;
  confined: boolean;
  /** The time at which the item expires, in milliseconds since 1970. */
  deadline: number;
}

export interface UnpushedNotification extends Omit<HeldItem, "deadline"> {
  body: string;
}

/** What a listener tells the clients and other listeners of one machine about itself. */
export interface Presence {
  protocol: number;
  remote: boolean;
  rank: Rank;
  /** Whether a caller outside herdr is on the desk without naming it. */
  desk: boolean;
  /** How long a take needs. A client rings herdr only after that. */
  take_ms: number;
  /** A hook of 0.2.0 that still waits gives up unless this is set. */
  agent_events?: boolean;
  /** The id that the listener's FIFOs are named for, if it has any. */
  wake?: string;
  /** The listener's id, `name` and `window.origin`, for the other listeners to read. */
  listener?: string;
  name?: string;
  origin?: string;
  /** How many pending items the listener shows, how many come from this machine, and how many of those are shared. */
  waiting?: number;
  waiting_here?: number;
  shared?: number;
  /** The items from this machine that only this listener can answer. */
  held?: HeldItem[];
  /** This machine's latest notifications, which the listener could not push for want of a push address. */
  unpushed?: UnpushedNotification[];
  /** Why this listener's pushes do not arrive. The person may be at another listener's window. */
  push_troubles?: PushTrouble[];
  /** The sessions that the listener follows. The desk is the session with no socket. */
  sessions: { name: string; socket?: string; shown: string[] }[];
}

export function presenceFileName(host: string, listener: string): string {
  return `${host}.${listener}`;
}

export function isPresenceOf(host: string, fileName: string): boolean {
  return fileName.slice(0, fileName.lastIndexOf(".")) === host;
}

/** Checks the fields without a schema library, because the client loads no package. */
export function decodePresence(text: string): Presence | undefined {
  try {
    const presence: Presence = JSON.parse(text);
    const sound =
      RANKS.includes(presence.rank) &&
      typeof presence.protocol === "number" &&
      typeof presence.remote === "boolean" &&
      typeof presence.desk === "boolean" &&
      typeof presence.take_ms === "number";
    for (const { name, socket = "", shown } of presence.sessions) {
      if (typeof name !== "string" || typeof socket !== "string" || !Array.isArray(shown)) return undefined;
    }
    return sound ? presence : undefined;
  } catch {
    return undefined;
  }
}
