/** The ending of a message's file. docs/protocol.md describes each. */
export const FILE_STATES = ["waiting", "held", "handed", "unsure", "returned", "missed", "delivered", "gone"] as const;
export type FileState = (typeof FILE_STATES)[number];

/** Who has claimed a message. The person claims one to take it back. */
export const CARRIERS = ["extension", "queue", "hook", "keys", "person"] as const;
export type Carrier = (typeof CARRIERS)[number];

/** herdr resets the connection if a request is much larger than a megabyte. */
export const MAX_MESSAGE_LENGTH = 100_000;
/** How many undelivered messages one agent can have, and one machine. */
export const [MAX_MESSAGES_PER_AGENT, MAX_MESSAGES] = [20, 200];
/** The limit for a machine, and separately for its sandboxes. */
export const MAX_MISSED = 25;
/** How long a machine remembers a finished message's id, and a missed question. */
export const REMEMBERED_MS = 24 * 3_600_000;

/** One conversation in one process. A message goes to no other. */
export interface Recipient {
  program: string;
  /** The agent's folder, by which the person knows it once it has gone. */
  folder?: string;
  /** The agent's own id for its session. It is absent while no hook has named it. */
  session?: string;
  /** For an agent with no hooks, this is the leader of its pane's foreground group. */
  process?: { pid: number; start?: string };
  /** The name of the multiplexer's session, and the id of the agent's terminal there. */
  pane?: [session: string, terminal: string];
  /** The conversation of an agent with no hooks, if it is known. */
  conversation?: string;
}

export interface NewMessage {
  text: string;
  to: Recipient;
  /** Only keys can deliver it, because it is a command or the agent's own channel would refuse it. */
  typed?: boolean;
  /** A device of the scope `answer` sent it. */
  limited?: boolean;
  /** The id of the person's own `/clear`, behind which it was written. It is for the conversation which that begins. */
  after?: string;
  /** The id of the missed question that it answers. */
  answers?: string;
  /** Set if `text` is a question that nobody answered in time. */
  asked?: { choices: string[]; free: boolean; confined: boolean };
}

export interface Message extends NewMessage {
  id: string;
  state: FileState;
  /** When the machine took it, in milliseconds since 1970. It is later than that of every message before it. */
  time: number;
  by?: Carrier;
  /** Why it is held, unsure or returned. A message that is `handed` and has a reason is held inside the agent. */
  why?: string;
}

/** Whether a message may still reach its agent. */
export function isUnderWay({ state }: Pick<Message, "state">): boolean {
  return state === "waiting" || state === "held" || state === "handed";
}

/** Whether an agent would run this text as a slash command or a shell command, if it were typed. A path is neither. */
export function isCommand(text: string): boolean {
  return /^\s*(!|\/[\w:-]+(\s|$))/.test(text);
}

/** Whether this is the command with which an agent leaves its conversation for a new one. */
export function startsAnew(text: string): boolean {
  return /^\s*\/(clear|new|reset)(\s|$)/.test(text);
}

export const MAX_QUICK_REPLIES = 12;
export const MAX_QUICK_REPLY_LENGTH = 500;
