import type { Machine } from "../machine/machine.ts";
import type { Foreground } from "../session/controls.ts";
import type { Transcript } from "./model.ts";

export interface Launch {
  args: string[];
  /** For the pane's shell, and so for the agent. */
  env?: Record<string, string>;
  /** Kept with the chat. Unless the agent has `discover`, it is the conversation. */
  pin?: string;
}

/** How to launch one coding agent and follow its conversation. Its name is its program's, and herdr's for it. */
export interface Agent {
  name: string;
  /** herdr's names for the keys that stop a turn. */
  stopKeys: string[];
  /** It must change none of the user's settings. */
  launch(machine: Machine, cwd: string): Promise<Launch>;
  /** The conversation of the agent that runs as `foreground`, when herdr names none. Undefined while it has none. */
  discover?(machine: Machine, foreground: Foreground, pin: string | undefined): Promise<string | undefined>;
  /** `conversation` can come from any process that reaches herdr. */
  transcript(machine: Machine, conversation: string): Transcript;
  /** Whether its screen shows a dialog or a picker that herdr takes for idle. */
  asks?(screen: string): boolean;
  /** Whether its screen shows a turn that herdr takes for idle. */
  works?(screen: string): boolean;
  /** What its input box holds, on a screen without hints. Undefined when no box shows. */
  typed(screen: string): string | undefined;
  /** Puts a message into a running session, with no keys. False if it was refused. After a throw it may have arrived. */
  queue?(machine: Machine, session: string, text: string): Promise<boolean>;
  /** The end of a prompt after which Enter would add a line or complete a name. A space after it lets Enter send. */
  openEnding: RegExp;
  /** For one that puts a prompt back into its box when it is stopped before it has answered. */
  putsBack?: { shows(typed: string, prompt: string): boolean; clearKey: string };
}
