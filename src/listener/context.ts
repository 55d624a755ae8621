import type { Services } from "../commands/context.ts";
import type { Config } from "../config/schema.ts";
import type { Rank } from "../protocol/presence.ts";
import type { FinishedClaims } from "../store/claims.ts";
import type { Desks } from "../store/desks.ts";
import type { NewJournalEntry } from "../store/journal.ts";

/** What each machine's follower needs from the listener as a whole. */
export interface ListenerContext {
  /** The listener's id, which stays the same after a restart. */
  id: string;
  stopping: AbortSignal;
  services: Services;
  desks: Desks;
  finishedClaims: FinishedClaims;
  /** Whether a caller outside herdr is on the desk without naming it. */
  desk: boolean;
  config(): Config;
  rank(): Rank;
  isSaved(machine: string): boolean;
  record(entry: NewJournalEntry): void;
  isRecorded(request: string): boolean;
  tell(message: string): void;
  warn(message: string): void;
}
