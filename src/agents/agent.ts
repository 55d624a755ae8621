import type { Conversation } from "../machine/conversations.ts";
import type { Machine } from "../machine/machine.ts";
import type { Foreground } from "../session/controls.ts";
import type { ImageKind } from "./image-kinds.ts";
import type { Transcript } from "./model.ts";

export interface LaunchRequest {
  cwd: string;
  /** The first prompt. The arguments must make it text, whatever it begins with. */
  prompt?: string;
  /** The conversation to go on with: its id, and what `transcript` opens it by. */
  resume?: { id: string; source: string };
}

export interface Launch {
  args: string[];
  env?: Record<string, string>;
  /** A value that is stored with the chat. It names the conversation, unless the agent has `discover`. */
  pin?: string;
  /** The arguments lack the first prompt, which must be sent as a message once the agent is ready for it. */
  sendsLater?: boolean;
}

/** A conversation's transcript, the process that holds it, and the title of that process's terminal. */
export interface ShownCheck {
  path: string;
  pid: number;
  title?: string;
}

export interface RunningProgram {
  argv: string[];
  /** The earliest time at which it can have started, by the machine's own clock. */
  started: number;
}

export interface StoredTranscript extends Transcript {
  /** Returns the absolute path of the file that holds the conversation, once that is known. */
  locate(signal: AbortSignal): Promise<string | undefined>;
}

/** How to launch one coding agent and follow its conversation. `name` is its program's name, which herdr uses too. */
export interface Agent {
  name: string;
  /** Returns herdr's names for the keys that stop the turn which this screen shows. A number is a wait, in milliseconds. */
  stopKeys(screen: string): (string | number)[];
  /** The escapes that give its terminal back to the shell, for an agent that does not send them when a signal ends it. */
  terminalReset?: string;
  /** The kinds of image that the agent's models read, if they are not PNG, JPEG, GIF and WebP. */
  images?: ImageKind[];
  /** Prepares the agent's arguments and variables. It must not change any of the user's settings. */
  launch(machine: Machine, request: LaunchRequest): Promise<Launch>;
  /** Finds the conversation of the agent in `foreground` when herdr names none. The agent may have none yet. */
  discover?(machine: Machine, foreground: Foreground, pin: string | undefined): Promise<string | undefined>;
  /** Set if the agent can switch conversations with no hook's event, so that only `discover` knows a launch's. */
  switchesSilently?: boolean;
  /** Set if none of the agent's files says which conversations are open. */
  leavesNoLock?: boolean;
  /** Set if the agent writes to each conversation that it opens, which can show that a process has not opened this one. */
  neverOpened?(machine: Machine, conversation: Conversation, process: RunningProgram): Promise<boolean>;
  /** Opens a transcript. `conversation` is untrusted, because any process that reaches herdr can set it. */
  transcript(machine: Machine, conversation: string): StoredTranscript;
  /** Set if the agent's terminal can turn to another conversation with no hook's event. */
  mayShowAnother?(machine: Machine, check: ShownCheck): Promise<boolean>;
  /** Whether the agent's screen shows a dialog or a picker that herdr mistakes for idle. */
  asks?(screen: string): boolean;
  /** Whether the agent's screen shows a running turn. An answer that quotes the same words must not count. */
  works?(screen: string): boolean;
  /** Returns the text in the agent's input box, or undefined if no box shows. `screen` must have no hints. */
  typed(screen: string): string | undefined;
  /** Set if the agent shows its input box for a moment before a first dialog, which its first hook comes after. */
  showsBoxEarly?: boolean;
  /** Matches a prompt's end where Enter would add a line or complete a name. A space after it lets Enter send. */
  openEnding: RegExp;
  /** Returns what to paste for a text that the agent would not take as written if it came in one paste. */
  pastes?(text: string): string[];
  /** Set if a lone `/word` needs the menu that it opens. A space closes that, or else `clearKeys` empty the box. */
  menu?: { offersAnother(screen: string, word: string): boolean; clearKeys?(screen: string): string[] };
  /** Whether the screen says that the agent has dropped a prompt for its first `/word`. After a space, that is text. */
  hasRefused?(screen: string, word: string): boolean;
  /** Set for an agent that puts the prompt back into its input box when it is stopped before it has answered. */
  putsBack?: { shows(typed: string, prompt: string): boolean; clearKey: string };
}
