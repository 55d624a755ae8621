/** A listener's ranks, from worst to best placed to serve the person. */
export const RANKS = ["headless", "away", "in_use"] as const;
export type Rank = (typeof RANKS)[number];

/** What a listener tells the clients and other listeners of one machine about itself. */
export interface Presence {
  protocol: number;
  remote: boolean;
  rank: Rank;
  /** Whether a caller outside herdr is on the desk without naming it. */
  desk: boolean;
  /** How long a take needs. A client rings herdr only after that. */
  take_ms: number;
  /** Whether the listener takes `agent-event`. An older listener takes a hook only as a `notify`. */
  agent_events?: boolean;
  /** The id that the listener's FIFOs are named for, if it has any. */
  wake?: string;
  /** The listener's id, `name` and `window.origin`, for the other listeners to read. */
  listener?: string;
  name?: string;
  origin?: string;
  /** How many pending items the listener holds, and how many of them come from this machine. */
  waiting?: number;
  waiting_here?: number;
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
