import { ASK_TIMEOUT_S, DEFAULT_TIMEOUT_S, MAX_TIMEOUT_S } from "./limits.ts";

/** What must be known of a command before any listener has read it: by the client, the mailbox and the MCP server. */
export interface CommandTraits {
  /** The client sends its standard input with the request. */
  readsInput: boolean;
  /** How many seconds the client waits when it is given no `--timeout`. */
  timeout: number;
  /** Its result is the person's answer, so its MCP tool detaches it and can give an id to wait on. */
  asksPerson: boolean;
  /** Once detached, it may wait in the mailbox for a listener. Most commands would be a surprise so long after. */
  mayQueue: boolean;
  /** It is always detached, and then waited for, so that neither a timeout nor a kill ends it. */
  stands: boolean;
  /** No request is sent. */
  answeredByClient: boolean;
  /** What a terminal is told once the wait has grown long. */
  hint?: string;
}

const PLAIN: CommandTraits = {
  readsInput: false,
  timeout: DEFAULT_TIMEOUT_S,
  asksPerson: false,
  mayQueue: false,
  stands: false,
  answeredByClient: false,
};

/** Only the commands that are not plain, by the first word of a request. */
export const TRAITS: Readonly<Record<string, Partial<CommandTraits>>> = {
  "agent-event": { readsInput: true, mayQueue: true },
  ask: { timeout: ASK_TIMEOUT_S, asksPerson: true, mayQueue: true },
  browse: { timeout: 600 },
  copy: { readsInput: true },
  edit: { timeout: MAX_TIMEOUT_S, asksPerson: true, hint: "waiting for Done in the window (`ovvi window` opens it)" },
  notify: { mayQueue: true },
  review: { timeout: ASK_TIMEOUT_S, asksPerson: true, stands: true },
  status: { answeredByClient: true },
};

export function traitsOf(command = ""): CommandTraits {
  return Object.hasOwn(TRAITS, command) ? { ...PLAIN, ...TRAITS[command] } : PLAIN;
}
