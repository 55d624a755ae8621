import { type AgentName, isAgentName } from "../protocol/agents.ts";
import { EXIT_CODES } from "../protocol/errors.ts";
import { DESK } from "../protocol/pane.ts";
import type { Environment } from "../protocol/paths.ts";
import type { Presence } from "../protocol/presence.ts";
import { Call, type OutgoingRequest } from "./call.ts";
import { hookSender } from "./codex-sender.ts";
import { leave } from "./detached.ts";
import { eventJson, type HookInput, readHookInput, stringOrEmpty } from "./hook-input.ts";
import { notifyCommand } from "./hook-notification.ts";
import { homeFolder, hostName } from "./host.ts";
import { readPresence } from "./presence.ts";
import { callerPid } from "./processes.ts";
import { print, printError, STDOUT } from "./stdio.ts";

/** A hook waits a little less than the one day that `ovvi setup` sets as its timeout. */
const DECISION_S = 86_000;
const WATCH_MS = 1000;
/** The types of notification that ask nothing of the person. */
const ASKS_NOTHING = ["auth_success", "elicitation_complete", "elicitation_response"];
/** Codex starts a session only at its first prompt. */
const PROMPTED = ["SessionStart", "UserPromptSubmit"];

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
    await reportEvent(hook, await readHookInput(), env);
  } catch (error) {
    printError(error, []);
  }
  return 0;
}

async function reportEvent({ agent, approvals }: Hook, event: HookInput, inherited: Environment): Promise<void> {
  if (ASKS_NOTHING.includes(stringOrEmpty(event.notification_type))) return;
  // A hook may lack its agent's variables or inherit another's, and the agent may have removed its working folder.
  const common = { agent, cwd: stringOrEmpty(event.cwd).replaceAll("\0", "").slice(0, 4096), ...urgencyOf(event) };
  const thread = {
    id: stringOrEmpty(event.session_id),
    cwd: common.cwd,
    prompted: PROMPTED.includes(stringOrEmpty(event.hook_event_name)),
  };
  const { pid, env } = agent === "codex" ? hookSender(thread, inherited) : { pid: callerPid(), env: inherited };
  const listeners = readPresence(homeFolder(env), hostName());
  const known = knowAgents(listeners);
  if (listeners.length > 0 && !known) {
    const argv = notifyCommand(agent, event);
    if (argv) leave({ ...common, argv }, env);
    return;
  }
  const argv = ["agent-event", agent, "--pid", String(pid)];
  const request = { ...common, argv, input: new TextEncoder().encode(eventJson(event)) };
  const waits =
    known && event.hook_event_name === "PermissionRequest" && (approvals || !hidesDialog(agent, event, env));
  if (!waits || !(await awaitDecision(request, env))) leave(request, env);
}

/** Whether a waiting hook would block the agent, which shows its dialog only after the hook, or has no terminal. */
function hidesDialog(agent: AgentName, event: HookInput, env: Environment): boolean {
  if (agent !== "claude") return agent === "codex";
  return Boolean(event.agent_id) || (env.CLAUDE_CODE_ENTRYPOINT ?? "cli") !== "cli";
}

function urgencyOf({ hook_event_name: name, notification_type }: HookInput): Pick<OutgoingRequest, "urgent" | "minor"> {
  if (name === "Notification") return notification_type === "idle_prompt" ? { minor: true } : { urgent: true };
  if (name === "PermissionRequest") return { urgent: true };
  return { minor: name !== "Stop" && name !== "StopFailure" };
}

/** Prints the person's decision, if they make one. Returns false if no listener handled the request to the end. */
async function awaitDecision(request: OutgoingRequest, env: Environment): Promise<boolean> {
  let call: Call | undefined;
  // The agent signals its hook when the person presses Escape.
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"] as const) {
    process.on(signal, () => {
      call?.files.remove();
      process.exit(0);
    });
  }
  const away = new AbortController();
  setInterval(() => knowAgents(readPresence(homeFolder(env), hostName())) || away.abort(), WATCH_MS);
  try {
    const pane = env.HERDR_PANE_ID ? undefined : DESK;
    call = new Call({ ...request, argv: [...request.argv, "--decide"], pane, timeout: DECISION_S }, env);
    const { code, stdout } = await call.answer(away.signal);
    if (code === 0) print(STDOUT, stdout);
    return code !== EXIT_CODES.no_ovvi && code !== EXIT_CODES.no_herdr;
  } catch {
    return false;
  }
}

function knowAgents(listeners: readonly Presence[]): boolean {
  for (const listener of listeners) if (listener.agent_events) return true;
  return false;
}
