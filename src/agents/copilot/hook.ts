import * as v from "valibot";
import type { Machine } from "../../machine/machine.ts";
import type { AgentFacts } from "../../store/agents.ts";
import type { AgentEvent, HookTimes, Polled } from "../event.ts";
import { commonNews, type HookEvent, type News, parseHookEvent } from "../hook-event.ts";
import { isTranscriptPath, recentRecords } from "../lines.ts";

const LOOK_MS = 5000;
const ENDINGS = "abort|session\\.error";
const DIALOGS = "permission\\.(requested|completed)|human_response\\.recorded|assistant\\.turn_end";

const text = v.fallback(v.string(), "");
const Line = v.object({
  type: v.string(),
  timestamp: v.pipe(text, v.transform(Date.parse)),
  agentId: text,
  data: v.object({
    message: text,
    requestId: text,
    permissionRequest: v.optional(v.object({ fullCommandText: text, fileName: text, intention: text })),
  }),
});

export const title = "Copilot";

/** The events have the shared form already, which local/reporter.ts gives them. */
export function read(given: unknown): AgentEvent | undefined {
  const event = parseHookEvent(given);
  const { session_id: session, cwd, transcript_path: path } = event;
  const isOwn = isTranscriptPath(path) && path.endsWith(`/${session}/events.jsonl`);
  const news = ownNews(event) ?? commonNews(event, () => ({}));
  return news && { session, cwd, conversation: isOwn ? path : undefined, ...news };
}

/** Other calls run and end while a dialog is open, so only the transcript tells when it has closed. */
function ownNews({ hook_event_name: name, message, prompt }: HookEvent): News | undefined {
  if (name === "Notification") return { state: "needs_you", text: message, dialog: "opens" };
  const isWoken = name === "UserPromptSubmit" && prompt.startsWith("<system_notification>");
  return isWoken ? { state: "working", text: "", woken: true } : undefined;
}

/** No hook reports an answer to a dialog or a stopped turn. The hook for an error does not say if the turn is over. */
export async function poll(machine: Machine, agent: AgentFacts, times: HookTimes): Promise<Polled | undefined> {
  const asks = agent.state === "needs_you";
  const pattern = `^\\{"type":"(${asks ? `${ENDINGS}|${DIALOGS}` : ENDINGS})"`;
  const all = await recentRecords(machine, agent.conversation ?? "", pattern, AbortSignal.timeout(LOOK_MS));
  const lines = all.flatMap((record) => {
    const { success, output } = v.safeParse(Line, record);
    return success && output.timestamp >= times.turn ? output : [];
  });
  const ending = lines.findLast(({ type, agentId }) => !agentId && (type === "abort" || type === "session.error"));
  if (ending) return ending.type === "abort" ? { state: "idle" } : { state: "failed", text: ending.data.message };
  const answered = new Set(lines.flatMap(({ type, data }) => (type === "permission.completed" ? data.requestId : [])));
  const open = lines.find(({ data }) => data.permissionRequest && !answered.has(data.requestId))?.data
    .permissionRequest;
  if (open?.fullCommandText) return { state: "needs_you", text: `Run command: ${open.fullCommandText}` };
  if (open) return open.fileName ? { state: "needs_you", text: `Edit file: ${open.fileName}` } : undefined;
  const hasGoneOn = lines.some(
    ({ type, agentId, timestamp }) => timestamp >= times.last && !(agentId && type === "assistant.turn_end"),
  );
  return asks && hasGoneOn ? { state: "working" } : undefined;
}
