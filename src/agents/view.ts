import type { AgentState } from "../protocol/agent-state.ts";
import type { PaneRef } from "../session/ref.ts";

export interface ContextUse {
  used: number;
  size?: number;
}

/** An agent, as every window and command sees it. */
export interface AgentView {
  id: string;
  program: string;
  /** The machine's id. */
  machine: string;
  machineName: string;
  folder: string;
  /** Whether the agent runs in a sandbox. */
  confined: boolean;
  /** Where the agent runs, in the words of its notifications. */
  source: string;
  /** The repository's name, which all its worktrees share. */
  repository?: string;
  branch?: string;
  /** The name that the person gave, or else the program's own name for the conversation, or else its first prompt. */
  title?: string;
  /** The tokens that are in the model's context now, and how many fit, as far as the program tells. */
  context?: ContextUse;
  state: AgentState;
  /** When the state began, in milliseconds since 1970. Only hooks and items tell that. */
  since?: number;
  /** The prompt, the request, the last message or the error. A last message is Markdown, with its line breaks. */
  text: string;
  /** Set if `text` is only the start of the last message, and so ends in an ellipsis. The conversation has all of it. */
  cut?: boolean;
  /** Whether the person has looked at how the turn ended. */
  seen: boolean;
  /** How many tasks go on in the background of a turn that has ended. */
  background?: number;
  /** The agent counts as working only for the sake of such a task, so it takes prompts. */
  paused?: boolean;
  /** It is a task whose agent has not got its prompt, and which the person can start again. */
  unstarted?: boolean;
  pane?: PaneRef;
  /** The id that the pane's agent has until its hooks name a session. */
  paneId?: string;
  /** An id that lasts through a new conversation in the same pane or process. Only one agent has it at a time. */
  seat?: string;
  /** Stands for the process that the hooks name, which lasts through a new conversation but not a restart. */
  run?: string;
  /** The ids of the items that it waits for, oldest first. */
  items: string[];
}
