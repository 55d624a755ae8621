import type { Decision, ToolRequest } from "../attention/kinds/permission.ts";
import type { Machine } from "../machine/machine.ts";
import type { AgentState } from "../protocol/agent-state.ts";
import type { AgentFacts } from "../store/agents.ts";
import type { Rewrite } from "./placed-edit.ts";

/** A hook's event, in the form that all agents share. */
export interface AgentEvent {
  /** The agent's own id for its session. */
  session: string;
  cwd: string;
  /** The id or path that `Agent.transcript` takes. */
  conversation?: string;
  state: Exclude<AgentState, "starting">;
  /** The prompt, the command, the question, the last message or the error. */
  text: string;
  /** Set if the event only repeats a state, and so does not change an agent that is already known. */
  reminder?: boolean;
  /** The tool call that the agent asks permission for. */
  permission?: ToolRequest;
  /** That call may run in another folder than `cwd`, unless `confirmFolder` finds that it does not. */
  folderUnsure?: boolean;
  /** The event opens or closes a dialog that belongs to no tool's call, so that no tool's result closes it. */
  dialog?: "opens" | "closes";
  /** How many tasks go on in the background of the turn that ends. */
  background?: number;
  /** One of those tasks will end and wake the agent, so the agent has not finished. */
  paused?: boolean;
  /** A task has woken the agent, and the person has not. */
  woken?: boolean;
}

/** The part of an adapter that reads the agent's hooks. It runs in the listener. */
export interface Hooks {
  /** The agent's name in a sentence. */
  title: string;
  /** Parses a hook's event. Returns undefined for an event that ovvi ignores, and throws for one of the wrong shape. */
  read(event: unknown): AgentEvent | undefined;
  /** Returns what the hook must print to give the agent the person's decision on that event. */
  decision?(event: unknown, decision: Decision): string;
  /** Returns the paragraph that the agent wrote before a permission's call. It may wait until `signal` aborts. */
  lastWords?(machine: Machine, event: unknown, signal: AbortSignal): Promise<string | undefined>;
  confirmFolder?(machine: Machine, event: unknown, signal: AbortSignal): Promise<boolean>;
  /** Returns what each of a permission's edits does to its file. */
  rewrites?(event: unknown): Rewrite[] | undefined;
  /** Set if the agent can open a dialog during a turn with no event, so that it must be polled with no window open too. */
  hasQuietDialogs?: boolean;
  /** Set if a turn can fail with no event, so that it must be polled with no window open too. */
  failsQuietly?: boolean;
  /** Polls for a state that no hook reports, as after an answer in the terminal. Returns undefined if unsure. */
  poll?(machine: Machine, agent: AgentFacts, times: HookTimes): Promise<Polled | undefined>;
}

/** When the agent's turn began and when its last hook ran, by its machine's clock. */
export interface HookTimes {
  turn: number;
  last: number;
}

/** `needs_you` opens a dialog, or corrects the text of the one that is open. */
export interface Polled {
  state: "idle" | "working" | "failed" | "needs_you";
  text?: string;
}
