import { lastRecords } from "../../../client/files.ts";
import { type HookInput, stringOrEmpty } from "../../../client/hook-input.ts";
import { homeFolder } from "../../../client/host.ts";
import { Outbox } from "../../../client/outbox.ts";
import { callerPid, isHeadless } from "../../../client/processes.ts";
import type { Reporter } from "../../../client/reporter.ts";

const DIALOGS = ["permission_prompt", "elicitation_dialog"];
/** Copilot writes its transcript a moment late. This is the longest wait for it, and the pause between two looks. */
const [WRITING_MS, LOOK_MS] = [1000, 10];

export const reporter: Reporter = {
  translate(event, env) {
    const { hook_event_name: name, cwd, prompt, notification_type: type } = event;
    const session_id = stringOrEmpty(event.session_id ?? event.sessionId);
    // A subagent has a session of its own, but its dialogs are told of as its parent's.
    if (event.agent_id || !/^[\w-]+$/.test(session_id)) return undefined;
    const path = `${env.COPILOT_HOME || `${homeFolder(env)}/.copilot`}/session-state/${session_id}/events.jsonl`;
    const common = { hook_event_name: name, session_id, cwd, transcript_path: path };
    if (name === "Stop") return { ...common, last_assistant_message: lastAnswer(turnUpTo(event, path)) };
    if (name !== "Notification") return { ...common, prompt };
    if (!DIALOGS.includes(stringOrEmpty(type))) return undefined;
    const question = type === "elicitation_dialog" && openQuestion(turnUpTo(event, path));
    return { ...common, message: question || event.message };
  },
  sender(_, env) {
    const pid = callerPid();
    return { pid, env, headless: isHeadless(pid, ["-p", "--prompt", "--acp", "--server"], ["-i", "--interactive"]) };
  },
  /** Copilot takes the reason for blocking the end of a turn as an ordinary prompt. */
  after({ event, pid = 0, headless }, env) {
    if (event.hook_event_name !== "Stop" || headless) return undefined;
    const [message] = new Outbox(homeFolder(env)).claim("hook", pid, stringOrEmpty(event.session_id));
    return message && `${JSON.stringify({ decision: "block", reason: message.text })}\n`;
  },
};

/** Returns the records of the latest turn, or none if the transcript does not catch up with the event in time. */
function turnUpTo({ timestamp }: HookInput, path: string): HookInput[] {
  const timeOf = (value: unknown): number => new Date(value as string | number).getTime();
  for (const end = performance.now() + WRITING_MS; performance.now() < end; Bun.sleepSync(LOOK_MS)) {
    const records = lastRecords(path).filter(({ agentId }) => !agentId);
    if (!records.some((record) => timeOf(record.timestamp) >= timeOf(timestamp))) continue;
    return records.slice(records.findLastIndex(({ type }) => type === "user.message") + 1);
  }
  return [];
}

function lastAnswer(records: HookInput[]): unknown {
  return Object(records.findLast(({ type, data }) => type === "assistant.message" && Object(data).content)?.data)
    .content;
}

function openQuestion(records: HookInput[]): string {
  const { toolName, arguments: input } = Object(records.findLast(({ type }) => type === "tool.execution_start")?.data);
  return toolName === "ask_user" ? stringOrEmpty(input?.message ?? input?.question) : "";
}
