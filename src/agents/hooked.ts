import type { LogRef } from "../machine/agents.ts";
import type { Target } from "../session/asker.ts";
import { refOf, samePane } from "../session/ref.ts";
import type { AgentRecord } from "../store/agents.ts";
import type { Happening } from "./progress.ts";

/** A poll or a screen can lag behind a hook, so neither counts this soon after an event. */
export const SETTLE_MS = 800;

/** What a machine's log says of an agent. Until the log has been read, only the stored record is known. */
export interface HookedAgent {
  id: string;
  record: AgentRecord;
  /** What it waits for now, or else how its turn stands. */
  happenings: Happening[];
  /** The ids of its latest permissions that are no longer open. */
  closed: string[];
  log?: LogRef;
  changedAt: number;
}

/** Returns the agent whose hooks say that it runs in the pane. A sandbox can claim any pane, so it never counts. */
export function hookedIn(target: Target, among: readonly HookedAgent[]): HookedAgent | undefined {
  const pane = refOf(target);
  const there = among.filter(({ record: { at, sender, state, program } }) => {
    const isThere = at !== undefined && samePane(at, pane) && (target.pane.agent ?? program) === program;
    return isThere && !sender.confined && state !== "ended";
  });
  // An agent that another has started inherits the pane.
  const weight = ({ record }: HookedAgent): number => (record.headless ? 0 : record.updated);
  return there.sort((a, b) => weight(b) - weight(a))[0];
}
