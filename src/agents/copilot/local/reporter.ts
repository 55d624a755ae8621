import { lastRecords } from "../../../client/files.ts";
import { type HookInput, stringOrEmpty } from "../../../client/hook-input.ts";
import { homeFolder } from "../../../client/host.ts";
import { Outbox } from "../../../client/outbox.ts";
import { callerPid, isHeadless } from "../../../client/processes.ts";
import type { Reporter } from "../../../client/reporter.ts";
import { runningSubagents } from "./subagents.ts";

const PLAN_HEADING = /^\[\[PLAN\]\] .*?\n\nMy request: /s;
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
    if (name === "Stop") return { ...common, ...turnEnd(recordsUpTo(event, path)) };
    if (name !== "Notification") return { ...common, prompt: stringOrEmpty(prompt).replace(PLAN_HEADING, "") };
    if (!DIALOGS.includes(stringOrEmpty(type))) return undefined;
    const question = type === "elicitation_dialog" && openQuestion(recordsUpTo(event, path));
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

/** Returns the transcript's last records, or none if it does not catch up with the event in time. */
function recordsUpTo({ timestamp }: HookInput, path: string): HookInput[] {
  const timeOf = (value: unknown): number => new Date(value as string | number).getTime();
  for (const end = performance.now() + WRITING_MS; performance.now() < end; Bun.sleepSync(LOOK_MS)) {
    const records = lastRecords(path);
    if (records.some((record) => timeOf(record.timestamp) >= timeOf(timestamp))) return records;
  }
  return [];
}

/** Copilot goes on after this event if a subagent still runs, and in autopilot until the model says that it has finished. */
function turnEnd(records: HookInput[]): HookInput {
  const own = records.filter(({ agentId }) => !agentId);
  const turn = own.slice(
    Math.max(
      0,
      own.findLastIndex(({ type }) => type === "user.message"),
    ),
  );
  const last = (wanted: string): HookInput => Object(turn.findLast(({ type }) => type === wanted)?.data);
  const answer = turn.findLast(({ type, data }) => type === "assistant.message" && Object(data).content);
  const { summary } = last("session.task_complete");
  return {
    last_assistant_message: summary || Object(answer?.data).content,
    background_tasks: Array(runningSubagents(records)).fill("subagent"),
    source: last("user.message").agentMode === "autopilot" && summary === undefined ? "autopilot" : undefined,
  };
}

function openQuestion(records: HookInput[]): string {
  const { toolName, arguments: input } = Object(records.findLast(({ type }) => type === "tool.execution_start")?.data);
  return toolName === "ask_user" ? stringOrEmpty(input?.message ?? input?.question) : "";
}
