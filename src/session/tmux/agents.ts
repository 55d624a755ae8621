import type { AgentRecord, AgentState } from "../../store/agents.ts";
import type { AgentStatus, Pane } from "../session.ts";

const STATUSES: Record<AgentState, AgentStatus> = {
  idle: "idle",
  working: "working",
  needs_you: "blocked",
  done: "done",
  failed: "done",
};

/** tmux knows no agent's state, so an agent without hooks has only the name of its program. */
export function agentFields(record: AgentRecord | undefined, foreground: string | undefined): Partial<Pane> {
  // The record can outlast its agent for a moment.
  if (!record || (foreground && foreground !== record.program)) return { agent: foreground };
  const { program: agent, state, seen, conversation: value } = record;
  const status = STATUSES[state] === "done" && seen ? "idle" : STATUSES[state];
  return { agent, status, conversation: value === undefined ? undefined : { agent, value } };
}
