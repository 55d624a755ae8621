import type { Decision, ToolRequest } from "../attention/kinds/permission.ts";
import type { Machine } from "../machine/machine.ts";
import type { AgentRecord, AgentState } from "../store/agents.ts";

/** A hook's event, in the form that all agents share. */
export interface AgentEvent {
  /** The agent's own id for its session. */
  session: string;
  cwd: string;
  /** The id or path that `Agent.transcript` takes. */
  conversation?: string;
  state: AgentState | "gone";
  /** The command, the question, the last message or the error. */
  text: string;
  /** Set if the event only repeats a state, and so does not change an agent that is already known. */
  reminder?: boolean;
  /** The tool call that the agent asks permission for. `call` is that call's fingerprint. */
  permission?: ToolRequest;
  call?: string;
  /** The fingerprint of a call that has now run, or been refused. Other calls may still wait. */
  ranTool?: string;
}

/** The part of an adapter that reads the agent's hooks. It runs in the listener. */
export interface Hooks {
  /** The agent's name in a sentence. */
  title: string;
  /** Parses a hook's JSON. Returns undefined for an event that ovvi ignores. */
  read(json: string): AgentEvent | undefined;
  /** Returns what the hook must print to give the agent the person's decision on the event `json`. */
  decision?(json: string, decision: Decision): string;
  /** Polls for a state that no hook reports, as after an answer in the terminal. Returns undefined if unsure. */
  poll?(machine: Machine, agent: AgentRecord): Promise<AgentState | undefined>;
}
