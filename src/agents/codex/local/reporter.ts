import { type HookInput, stringOrEmpty } from "../../../client/hook-input.ts";
import { homeFolder } from "../../../client/host.ts";
import { Outbox } from "../../../client/outbox.ts";
import type { Reporter } from "../../../client/reporter.ts";
import { queueNextMessage } from "./queue.ts";
import { hookSender, threadEnvironment } from "./sender.ts";
import { endLeftThreads } from "./threads.ts";

export const reporter: Reporter = {
  sender: (event, env) =>
    hookSender(
      { id: stringOrEmpty(event.session_id), cwd: stringOrEmpty(event.cwd), prompted: followsPrompt(event) },
      env,
    ),
  hidesDialog: () => true,
  /** The old thread ends first, so that the new one takes over its place in the window. */
  before({ event, sub, headless, pid = 0 }, _, env) {
    if (!sub && !headless && followsPrompt(event)) endLeftThreads(stringOrEmpty(event.session_id), pid, env);
    return undefined;
  },
  /** A message follows the end of a turn with no listener awake. */
  after({ event, turns }, env) {
    const thread = stringOrEmpty(event.session_id);
    if (!turns || event.hook_event_name !== "Stop") return undefined;
    if (new Outbox(homeFolder(env)).inStates().some(({ to }) => to.session === thread)) queueNextMessage(thread, env);
    return undefined;
  },
  /** Codex starts an MCP server for each thread, and names the thread only in its calls. */
  callerEnvironment(inherited, meta) {
    const thread = meta ? meta.threadId && meta.sessionId : (inherited.CODEX_SESSION_ID ?? inherited.CODEX_THREAD_ID);
    return thread && typeof thread === "string" ? threadEnvironment(thread, inherited) : inherited;
  },
  feedQueue: queueNextMessage,
};

/** Codex starts a session only at its first prompt. */
function followsPrompt({ hook_event_name: name }: HookInput): boolean {
  return name === "SessionStart" || name === "UserPromptSubmit";
}
