import { type HookLine, logName } from "../protocol/agent-log.ts";
import { type AgentName, isAgentName } from "../protocol/agents.ts";
import { codeOf, meansFull, messageOf, OvviError } from "../protocol/errors.ts";
import { DESK } from "../protocol/pane.ts";
import { type Environment, MAILBOXES, type MailboxName, mailboxFolder } from "../protocol/paths.ts";
import { AgentLog } from "./agent-log.ts";
import { briefEvent, type HookInput, permissionJson, readHookInput, stringOrEmpty } from "./hook-input.ts";
import { askFields, isNews } from "./hook-line.ts";
import { homeFolder } from "./host.ts";
import { callerRing, findOrigin } from "./origin.ts";
import { Outbox } from "./outbox.ts";
import { hasListener, OpenPermission } from "./permission.ts";
import { callerPid, procStat } from "./processes.ts";
import type { HookSender, Reporter } from "./reporter.ts";
import { print, printError, STDOUT } from "./stdio.ts";

export interface Hook {
  agent: AgentName;
  /** Whether the person chose to have the hook wait for a decision, even where that hides the agent's own dialog. */
  approvals: boolean;
  reporter?: Reporter;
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
  { agent, approvals, reporter = {} }: Hook,
  given: HookInput,
  env: Environment,
  beforeWaiting?: (cleanUp: () => void) => void,
): Promise<string> {
  const event = reporter.translate ? reporter.translate(given, env) : given;
  if (!event) return "";
  const home = homeFolder(env);
  const line = hookLine(agent, event, reporter.sender?.(event, env) ?? { pid: callerPid(), env });
  const session = stringOrEmpty(line.event.session_id);
  const logIn = (mailbox: MailboxName): AgentLog => new AgentLog(home, mailbox, logName(agent, session));
  const hidesDialog = reporter.hidesDialog?.(line) ?? false;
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
  const { mailbox, refusal } = inWritableMailbox(home, (mailbox) => {
    const refusal = mailbox === "rpc" ? reporter.before?.(line, event, env) : undefined;
    const log = logIn(mailbox);
    if (refusal === undefined && isNews(line, () => log.read())) log.append(line);
    return { mailbox, refusal };
  });
  if (mailbox !== "rpc" || refusal !== undefined) return refusal ?? "";
  // The agent's messages move on here, so that they need no listener to be awake.
  if (line.turns && event.hook_event_name === "UserPromptSubmit")
    new Outbox(home).prompted(agent, session, event.prompt);
  return reporter.after?.(line, env, given) ?? "";
}

function hookLine(program: AgentName, input: HookInput, { pid, env, headless }: HookSender): HookLine {
  const origin = findOrigin(env.HERDR_PANE_ID ? undefined : DESK, env);
  // A hook may lack its agent's variables, or inherit another agent's.
  const ring = { ...callerRing(origin, program, pid, env), caller: undefined };
  const start = procStat(pid)?.startTicks.toString();
  return { ...askFields(crypto.randomUUID(), input), program, pid, start, headless, ring, event: briefEvent(input) };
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
