import { ASK_TIMEOUT_S, DEFAULT_TIMEOUT_S, MAX_REQUEST_BYTES, MAX_TIMEOUT_S } from "./limits.ts";

/** What the client, the mailbox and the MCP server must know about a command before any listener has read it. */
export interface CommandTraits {
  /** The client sends its standard input with the request. */
  readsInput: boolean;
  /** The client sends no standard input after all if any argument other than `-` follows the command's name. */
  wordsReplaceInput: boolean;
  /** The client saves its standard input as a file, and sends that file's path in place of a `-`. */
  savesInput: boolean;
  /** An option whose value `-` stands for standard input. A value too long for a request is sent that way too. */
  inputOption?: string;
  /** A caller in no pane is on the desk, even if no listener serves the desk unasked. */
  usesDesk: boolean;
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
  usesDesk: false,
  timeout: DEFAULT_TIMEOUT_S,
  asksPerson: false,
  mayQueue: false,
  stands: false,
  answeredByClient: false,
};

/** The traits that differ from `PLAIN`, keyed by the first word of a request. */
export const TRAITS: Readonly<Record<string, Partial<CommandTraits>>> = {
  // A large repository takes long to check out.
  agent: { inputOption: "--prompt", usesDesk: true, timeout: ASK_TIMEOUT_S },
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
  const { readsInput, wordsReplaceInput, inputOption } = traitsOf(argv[0]);
  if (inputOption) return findOption(argv, inputOption)?.value === "-";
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

/** Moves a long value of the command's `inputOption` out of the command line, or returns undefined if there is none. */
export function withLongValueAsInput(argv: readonly string[]): { argv: string[]; input: Uint8Array } | undefined {
  const { inputOption } = traitsOf(argv[0]);
  const found = inputOption ? findOption(argv, inputOption) : undefined;
  // A character takes up to three bytes.
  if (!found || found.value.length < MAX_REQUEST_BYTES / 4) return undefined;
  const input = new TextEncoder().encode(found.value);
  return { argv: argv.toSpliced(found.at, found.words, `${inputOption}=-`), input };
}

function findOption(argv: readonly string[], name: string): { at: number; words: number; value: string } | undefined {
  for (const [at, word] of argv.entries()) {
    if (word === "--") break;
    if (word === name) return { at, words: 2, value: argv[at + 1] ?? "" };
    if (word.startsWith(`${name}=`)) return { at, words: 1, value: word.slice(name.length + 1) };
  }
  return undefined;
}
