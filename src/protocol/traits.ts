import { ASK_TIMEOUT_S, DEFAULT_TIMEOUT_S, MAX_TIMEOUT_S } from "./limits.ts";

/** What the client, the mailbox and the MCP server must know about a command before any listener has read it. */
export interface CommandTraits {
  /** The client sends its standard input with the request. */
  readsInput: boolean;
  /** The client sends no standard input after all if any argument other than `-` follows the command's name. */
  wordsReplaceInput: boolean;
  /** The client saves its standard input as a file, and sends that file's path in place of a `-`. */
  savesInput: boolean;
  /** How many seconds the client waits when it is given no `--timeout`. */
  timeout: number;
  /** The result is the person's answer, so the MCP tool detaches the command and can return an id to wait on. */
  asksPerson: boolean;
  /** Once detached, the command may wait in the mailbox for a listener. Most would be a surprise so long after. */
  mayQueue: boolean;
  /** The command is always detached and then waited for, so that neither a timeout nor a kill ends it. */
  stands: boolean;
  /** The client answers the command itself, and sends no request. */
  answeredByClient: boolean;
  /** A message to print on a terminal once the wait has grown long. */
  hint?: string;
}

const PLAIN: CommandTraits = {
  readsInput: false,
  wordsReplaceInput: false,
  savesInput: false,
  timeout: DEFAULT_TIMEOUT_S,
  asksPerson: false,
  mayQueue: false,
  stands: false,
  answeredByClient: false,
};

/** The traits that differ from `PLAIN`, keyed by the first word of a request. */
export const TRAITS: Readonly<Record<string, Partial<CommandTraits>>> = {
  "agent-event": { readsInput: true, mayQueue: true },
  ask: { timeout: ASK_TIMEOUT_S, asksPerson: true, mayQueue: true },
  browse: { timeout: 600 },
  edit: { timeout: MAX_TIMEOUT_S, asksPerson: true, hint: "waiting for Done in the window (`ovvi window` opens it)" },
  copy: { readsInput: true, wordsReplaceInput: true },
  notify: { mayQueue: true },
  open: { savesInput: true },
  review: { timeout: ASK_TIMEOUT_S, asksPerson: true, stands: true, savesInput: true },
  status: { answeredByClient: true },
};

export function traitsOf(command = ""): CommandTraits {
  return Object.hasOwn(TRAITS, command) ? { ...PLAIN, ...TRAITS[command] } : PLAIN;
}

/** Whether this command line's request carries standard input. */
export function sendsInput(argv: readonly string[]): boolean {
  const { readsInput, wordsReplaceInput } = traitsOf(argv[0]);
  if (!wordsReplaceInput) return readsInput;
  const words: string[] = [];
  let inOptions = true;
  for (const word of argv.slice(1)) {
    if (inOptions && word === "--") inOptions = false;
    else if (!inOptions || word !== "--json") words.push(word);
  }
  return meansInput(words);
}

/** Whether these arguments ask for standard input. */
export function meansInput(words: readonly string[]): boolean {
  return words.length === 0 || (words.length === 1 && words[0] === "-");
}
