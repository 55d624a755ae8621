import { AgentLog, logsIn } from "../../../client/agent-log.ts";
import { lastRecords } from "../../../client/files.ts";
import { type HookInput, stringOrEmpty } from "../../../client/hook-input.ts";
import { homeFolder } from "../../../client/host.ts";
import { callerPid, isHeadless } from "../../../client/processes.ts";
import type { Reporter } from "../../../client/reporter.ts";
import { logName } from "../../../protocol/agent-log.ts";
import { lendUploads } from "./uploads.ts";

/** Gemini adds the files that a prompt names with `@`. */
const ADDED_FILES = "\n--- Content from referenced files ---";

export const reporter: Reporter = {
  translate(event) {
    const { hook_event_name: name, session_id, cwd, transcript_path } = event;
    const common = { session_id, cwd, transcript_path };
    const records = (): HookInput[] => lastRecords(stringOrEmpty(transcript_path));
    switch (name) {
      case "SessionStart":
      case "SessionEnd":
        return { ...common, hook_event_name: name };
      case "BeforeAgent":
        return {
          ...common,
          hook_event_name: "UserPromptSubmit",
          prompt: stringOrEmpty(event.prompt).split(ADDED_FILES)[0],
        };
      case "Notification":
        return event.notification_type === "ToolPermission"
          ? { ...common, hook_event_name: name, message: askedWords(Object(event.details), records()) }
          : undefined;
      case "AfterTool":
        return { ...common, hook_event_name: "PostToolUse" };
      case "AfterAgent":
        return { ...common, ...turnEnd(event, records()) };
      default:
        return undefined;
    }
  },
  sender(_, env) {
    const pid = callerPid();
    return {
      pid,
      env,
      headless: isHeadless(pid, ["-p", "--prompt", "--acp", "--experimental-acp"], ["-i", "--prompt-interactive"]),
    };
  },
  /** No hook reports `/resume`, so the first prompt after it ends the conversation that the process has left. */
  before({ event, pid }, _, env) {
    if (event.hook_event_name !== "UserPromptSubmit") return undefined;
    const home = homeFolder(env);
    const isOpenIn = (log: AgentLog): boolean => {
      const last = log.lastEvent();
      return last?.program === "gemini" && last.pid === pid && Object(last.event).hook_event_name !== "SessionEnd";
    };
    if (!isOpenIn(new AgentLog(home, "rpc", logName("gemini", stringOrEmpty(event.session_id)))))
      for (const log of logsIn(home, "rpc")) if (isOpenIn(log)) log.end();
    return undefined;
  },
  after: (_, env, own) => lendUploads(own, homeFolder(env)),
};

/** Gemini tells of all the dialogs of one step at once, in any order, and does not say what a question asks. */
function askedWords(details: HookInput, records: HookInput[]): string {
  const { toolCalls } = records.findLast(({ type }) => type === "gemini") ?? {};
  const calls = (Array.isArray(toolCalls) ? toolCalls : []).filter((call) => call?.status === "scheduled");
  const question = calls.find(({ name }) => name === "ask_user")?.args?.questions?.[0]?.question;
  const words: Record<string, unknown> = {
    exec: details.command,
    edit: `Edit ${details.fileName}`,
    mcp: `${details.toolName} of ${details.serverName}`,
    info: details.prompt,
    ask_user: question,
  };
  const subject = stringOrEmpty(words[stringOrEmpty(details.type)]) || stringOrEmpty(details.title);
  return calls.length > 1 ? `One of ${calls.length} calls: ${subject}` : subject;
}

/** The event of a failed turn looks like any other, and its text joins all that the model said during the turn. */
function turnEnd({ prompt_response: all }: HookInput, records: HookInput[]): HookInput {
  const last = records.findLast(({ type }) => type === "gemini" || type === "error" || type === "user");
  if (last?.type === "error") return { hook_event_name: "StopFailure", error: last.content };
  const said = last?.type === "gemini" && typeof last.content === "string" ? last.content : all;
  return { hook_event_name: "Stop", last_assistant_message: said === "[no response text]" ? "" : said };
}
