import type { Decision, ToolRequest } from "../attention/kinds/permission.ts";
import type { Machine } from "../machine/machine.ts";
import type { AgentRecord, AgentState } from "../store/agents.ts";

/** What any agent's hook comes to. */
export interface AgentEvent {
  /** The agent's own id for its session. */
  session: string;
  cwd: string;
  /** What its `transcript` takes. */
  conversation?: string;
  state: AgentState | "gone";
  /** The command, the question, the last message or the error. */
  text: string;
  /** It tells nothing new of an agent that is known. */
  reminder?: boolean;
  /** What it asks leave for, and a fingerprint of that call. */
  permission?: ToolRequest;
  call?: string;
  /** The fingerprint of a call that has now run, or been refused. Other calls may still wait. */
  ranTool?: string;
}

/** The part of an adapter that reads the agent's hooks. It runs in the listener. */
export interface Hooks {
  /** The agent's name in a sentence. */
  title: string;
  /** Undefined for an event that is of no interest. */
  read(json: string): AgentEvent | undefined;
  /** What the hook prints, to give the agent the person's decision on the event `json`. */
  decision?(json: string, decision: Decision): string;
  /** A second source, for what no hook tells, such as an answer in the terminal. Undefined when it cannot tell. */
  look?(machine: Machine, agent: AgentRecord): Promise<AgentState | undefined>;
}
