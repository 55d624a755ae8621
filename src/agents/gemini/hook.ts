import type { Machine } from "../../machine/machine.ts";
import { runOn } from "../../machine/run.ts";
import type { AgentFacts } from "../../store/agents.ts";
import type { AgentEvent, HookTimes, Polled } from "../event.ts";
import { commonNews, type HookEvent, type News, parseHookEvent } from "../hook-event.ts";
import { isTranscriptPath, recentRecords } from "../lines.ts";

const LOOK_MS = 5000;
/** `ps` gives whole seconds, and the hook that told of the dialog is a child too. */
const MARGIN_MS = 1500;
const NOTES = '^\\{"id":"[^"]*","timestamp":"[^"]*","type":"(info|error)"';
/** Prints the age in seconds of each child of the process `$0`. */
const CHILD_AGES = `ps ax -o ppid=,etime= | awk -v pid="$0" '$1 == pid { n = split($2, t, /[-:]/); print (n > 2 ? 3600 : t[1] * 60 + t[2]) }'`;

export const title = "Gemini";
export const hasQuietDialogs = true;

/** The events have the shared form already, which local/reporter.ts gives them. */
export function read(given: unknown): AgentEvent | undefined {
  const event = parseHookEvent(given);
  const { session_id: session, cwd, transcript_path: path } = event;
  const isOwn = isTranscriptPath(path) && path.endsWith(`-${session.slice(0, 8)}.jsonl`);
  const news = ownNews(event) ?? commonNews(event, () => ({}));
  return news && { session, cwd, conversation: isOwn ? path : undefined, ...news };
}

/** No call of a step runs before all its dialogs are answered. A result can come after its turn was stopped. */
function ownNews({ hook_event_name: name, message }: HookEvent): News | undefined {
  if (name === "Notification") return { state: "needs_you", text: message, dialog: "opens" };
  return name === "PostToolUse" ? { state: "working", text: "", dialog: "closes" } : undefined;
}

/** No hook reports that a turn was stopped, or that an allowed command has started. */
export async function poll(machine: Machine, agent: AgentFacts, times: HookTimes): Promise<Polled | undefined> {
  const { conversation = "", state, since, process } = agent;
  const [signal, waited] = [AbortSignal.timeout(LOOK_MS), Date.now() - since];
  for (const { timestamp, content } of await recentRecords(machine, conversation, NOTES, signal)) {
    if (Date.parse(String(timestamp)) < times.turn) continue;
    if (content === "Request cancelled.") return { state: "idle" };
    if (String(content).startsWith("[API Error")) return { state: "failed", text: String(content) };
  }
  if (state !== "needs_you" || !process) return undefined;
  const { stdout } = await runOn(
    machine,
    { argv: ["sh", "-c", CHILD_AGES, String(process.pid)], limit: 64 * 1024 },
    signal,
  );
  const ages = stdout.toString().match(/\d+/g);
  return ages?.some((age) => Number(age) * 1000 + MARGIN_MS <= waited) ? { state: "working" } : undefined;
}
