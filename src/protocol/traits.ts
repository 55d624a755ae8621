import { ASK_TIMEOUT_S, DEFAULT_TIMEOUT_S, MAX_TIMEOUT_S } from "./limits.ts";

/** What must be known of a command before any listener has read it: by the client, the mailbox and the MCP server. */
export interface CommandTraits {
  /** The client sends its standard input with the request. */
  readsInput: boolean;
  /** With a word after its name, other than `-`, it reads no standard input after all. */
  wordsReplaceInput: boolean;
  /** The client saves its standard input as a file, and sends that file's path in place of a `-`. */
  savesInput: boolean;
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
  wordsReplaceInput: false,
  savesInput: false,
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
