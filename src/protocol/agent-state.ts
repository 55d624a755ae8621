/** The one list of an agent's states. */
export const AGENT_STATES = ["starting", "idle", "working", "needs_you", "done", "failed", "ended"] as const;
export type AgentState = (typeof AGENT_STATES)[number];

export const STATE_WORDS: Record<AgentState, string> = {
  starting: "starting",
  idle: "idle",
  working: "working",
  needs_you: "needs you",
  done: "done",
  failed: "failed",
  ended: "ended",
};

interface Ranked {
  state: AgentState;
  seen: boolean;
  since?: number;
}

const RANKS: Record<AgentState, number> = {
  needs_you: 0,
  failed: 3,
  working: 2,
  done: 3,
  starting: 4,
  idle: 4,
  ended: 4,
};

/** Whether the agent is in the person's queue: it asks something, or has ended a turn that they have not seen. */
export function waits(agent: Ranked): boolean {
  return agent.state === "needs_you" || isUnseen(agent);
}

/** Whether the agent is between turns, and so takes a prompt. */
export function isAtRest(state: AgentState | undefined): boolean {
  return state === "idle" || state === "done" || state === "failed";
}

/** The state as it bears on a prompt. An agent that works only for the sake of a background task takes one. */
export function stateForPrompts({ state, paused }: { state: AgentState; paused?: boolean }): AgentState {
  return paused ? "idle" : state;
}

/** Whether a turn has ended, and the person has not looked at how. */
export function isUnseen({ state, seen }: Ranked): boolean {
  return !seen && (state === "done" || state === "failed");
}

/** Sorts what waits first, and then what works, each oldest first. The rest follow, newest first. */
export function byUrgency(a: Ranked, b: Ranked): number {
  const rank = (one: Ranked): number => (isUnseen(one) ? 1 : RANKS[one.state]);
  return rank(a) - rank(b) || ((a.since ?? 0) - (b.since ?? 0)) * (rank(a) < RANKS.done ? 1 : -1);
}

export function backgroundWords(count: number): string {
  return `${count} background ${count === 1 ? "task" : "tasks"}`;
}

/** Why a listener may not know all that a machine's agents do. */
export type Gap = "not_connected" | "reading" | "cannot_write" | "too_many";

export const GAP_WORDS: Record<Gap, string> = {
  not_connected: "is not connected",
  too_many: "has more than 200 agents",
  reading: "is still being read",
  cannot_write: "cannot write to its disk, which may be full",
};
