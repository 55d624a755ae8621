import type { AgentEvent } from "../event.ts";
import { commonNews, type HookEvent, type News, parseHookEvent } from "../hook-event.ts";
import { isTranscriptPath } from "../lines.ts";

/** Matches the prompts by which Copilot wakes itself: for a background task that has ended, and in autopilot. */
const OWN_PROMPT = /^(<system_notification>|You have not yet marked the task as complete)/;

export { poll } from "./poll.ts";

export const title = "Copilot";
export const hasQuietDialogs = true;

/** The events have the shared form already, which local/reporter.ts gives them. */
export function read(given: unknown): AgentEvent | undefined {
  const event = parseHookEvent(given);
  const { session_id: session, cwd, transcript_path: path } = event;
  const isOwn = isTranscriptPath(path) && path.endsWith(`/${session}/events.jsonl`);
  const news = ownNews(event) ?? commonNews(event, () => ({}));
  return news && { session, cwd, conversation: isOwn ? path : undefined, ...news };
}

/** Other calls run and end while a dialog is open, so only the transcript tells when it has closed. */
function ownNews(event: HookEvent): News | undefined {
  const { hook_event_name: name, message, prompt, source, background_tasks: tasks } = event;
  if (name === "Notification") return { state: "needs_you", text: message, dialog: "opens" };
  if (name === "Stop" && (tasks.length > 0 || source === "autopilot"))
    return {
      state: "working",
      text: event.last_assistant_message,
      background: tasks.length || undefined,
      paused: true,
    };
  return name === "UserPromptSubmit" && OWN_PROMPT.test(prompt)
    ? { state: "working", text: "", woken: true }
    : undefined;
}
