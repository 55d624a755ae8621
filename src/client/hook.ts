import { type HookLine, logName } from "../protocol/agent-log.ts";
import { type AgentName, isAgentName } from "../protocol/agents.ts";
import { codeOf, meansFull, messageOf, OvviError } from "../protocol/errors.ts";
import { DESK } from "../protocol/pane.ts";
import { type Environment, MAILBOXES, type MailboxName, mailboxFolder } from "../protocol/paths.ts";
import { AgentLog } from "./agent-log.ts";
import { queueNextMessage } from "./codex-queue.ts";
import { type HookSender, hookSender } from "./codex-sender.ts";
import { endLeftThreads } from "./codex-threads.ts";
import { briefEvent, type HookInput, permissionJson, readHookInput, stringOrEmpty } from "./hook-input.ts";
import { askFields, isNews } from "./hook-line.ts";
import { homeFolder } from "./host.ts";
import { callerRing, findOrigin } from "./origin.ts";
import { Outbox } from "./outbox.ts";
import { hasListener, OpenPermission } from "./permission.ts";
import { callerPid, procStat } from "./processes.ts";
import { print, printError, STDOUT } from "./stdio.ts";

export interface Hook {
  agent: AgentName;
  /** Whether the person chose to have the hook wait for a decision, even where that hides the agent's own dialog. */
  approvals: boolean;
}

/** Recognises the command lines that setup writes. Any other runs as the slower local verb, which explains mistakes. */
export function parseHookCommand(words: readonly string[]): Hook | undefined {
  const [verb, agent, flag] = words;
  const approvals = flag === "--approvals";
  return verb === "hook" && isAgentName(agent) && words.length === (approvals ? 3 : 2)
    ? { agent, approvals }
    : undefined;
}

/** An agent takes a hook's exit code and stdout as orders, so a fault goes to stderr alone. */
export async function runHook(hook: Hook, env: Environment): Promise<0> {
  try {
    print(STDOUT, await reportEvent(hook, await readHookInput(), env, endOnSignal));
  } catch (error) {
    printError(error, []);
  }
  return 0;
}

/** The agent signals its hook when the person presses Escape. */
function endOnSignal(cleanUp: () => void): void {
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"] as const) {
    process.on(signal, () => {
      cleanUp();
      process.exit(0);
    });
  }
}

/** Keeps the event on this machine, and returns what the hook must print. It calls `beforeWaiting` if it will wait. */
export async function reportEvent(
  { agent, approvals }: Hook,
  event: HookInput,
  env: Environment,
  beforeWaiting?: (cleanUp: () => void) => void,
): Promise<string> {
  if (event.notification_type === "auth_success") return "";
  const home = homeFolder(env);
  const line = hookLine(agent, event, env);
  const session = stringOrEmpty(line.event.session_id);
  const logIn = (mailbox: MailboxName): AgentLog => new AgentLog(home, mailbox, logName(agent, session));
  const isPrompt = event.hook_event_name === "UserPromptSubmit";
  // Claude keeps what its mod has queued through a `/clear`, and only this hook runs before the text enters.
  if (isPrompt && agent === "claude" && new Outbox(home).intercept(line.pid ?? 0, session, event.prompt))
    return `${JSON.stringify({ decision: "block", reason: "ovvi has taken back a message for the last conversation." })}\n`;
  // Such an agent shows its dialog only after the hook has ended, or has no terminal.
  const hidesDialog = agent === "codex" || (agent === "claude" && Boolean(line.sub || line.headless));
  if (line.asks !== undefined && (!hidesDialog || (approvals && hasListener(home)))) {
    const asking = { home, line, json: permissionJson(event), hidesDialog };
    let open: OpenPermission | undefined;
    beforeWaiting?.(() => open?.remove());
    return inWritableMailbox(home, (mailbox) => {
      open = new OpenPermission({ ...asking, mailbox, log: logIn(mailbox) });
      open.post();
      return open;
    }).decision();
  }
  const isCodexPrompt = agent === "codex" && !line.sub && followsPrompt(event);
  const mailbox = inWritableMailbox(home, (mailbox) => {
    // The old thread ends first, so that the new one takes over its place in the window.
    if (mailbox === "rpc" && isCodexPrompt && !line.headless) endLeftThreads(session, line.pid ?? 0, env);
    const log = logIn(mailbox);
    if (isNews(line, () => log.read())) log.append(line);
    return mailbox;
  });
  if (mailbox === "rpc" && line.turns) followMessages(agent, event, env);
  return "";
}

/** Moves the agent's messages on at the start and the end of a turn, so that they need no listener to be awake. */
function followMessages(agent: AgentName, event: HookInput, env: Environment): void {
  const [outbox, session] = [new Outbox(homeFolder(env)), stringOrEmpty(event.session_id)];
  if (event.hook_event_name === "UserPromptSubmit") outbox.prompted(agent, session, event.prompt);
  const endsCodexTurn = agent === "codex" && event.hook_event_name === "Stop";
  if (endsCodexTurn && outbox.inStates().some(({ to }) => to.session === session)) queueNextMessage(session, env);
}

/** Codex starts a session only at its first prompt. */
function followsPrompt({ hook_event_name: name }: HookInput): boolean {
  return name === "SessionStart" || name === "UserPromptSubmit";
}

function hookLine(program: AgentName, input: HookInput, inherited: Environment): HookLine {
  const event = briefEvent(input);
  const thread = {
    id: stringOrEmpty(event.session_id),
    cwd: stringOrEmpty(event.cwd),
    prompted: followsPrompt(event),
  };
  const sender: HookSender = program === "codex" ? hookSender(thread, inherited) : { pid: callerPid(), env: inherited };
  const { pid, env } = sender;
  const origin = findOrigin(env.HERDR_PANE_ID ? undefined : DESK, env);
  // A hook may lack its agent's variables, or inherit another agent's.
  const ring = { ...callerRing(origin, program, pid, env), caller: undefined };
  const headless = (program === "claude" && (env.CLAUDE_CODE_ENTRYPOINT ?? "cli") !== "cli") || sender.headless;
  const start = procStat(pid)?.startTicks.toString();
  return { ...askFields(crypto.randomUUID(), input), program, pid, start, headless, ring, event };
}

/** A hook in a sandbox can write only in the sandbox mailbox. */
function inWritableMailbox<Result>(home: string, write: (mailbox: MailboxName) => Result): Result {
  let failure: unknown;
  for (const mailbox of MAILBOXES) {
    try {
      return write(mailbox);
    } catch (error) {
      if (meansFull(codeOf(error)))
        throw new OvviError("failed", `cannot keep the event: no space left on the disk that holds ${home}`);
      failure = error;
    }
  }
  const cause = codeOf(failure) ?? messageOf(failure);
  throw new OvviError("failed", `cannot keep the event (${cause}); allow writes to ${mailboxFolder(home, "sandbox")}`);
}
