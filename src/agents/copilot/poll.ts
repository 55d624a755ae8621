import * as v from "valibot";
import type { Machine } from "../../machine/machine.ts";
import type { AgentFacts } from "../../store/agents.ts";
import type { HookTimes, Polled } from "../event.ts";
import { recentRecords } from "../lines.ts";
import { runningSubagents, SUBAGENT_RECORDS } from "./local/subagents.ts";

const LOOK_MS = 5000;
/** Copilot goes on by itself within this long, if it is going to. */
const WAKING_MS = 3000;
const TYPES =
  "abort|session\\.(error|resume)|permission\\.(requested|completed)|human_response\\.recorded|assistant\\.turn_end";
const STEPS = `^\\{"type":"((${TYPES})"|tool\\.execution_start".*"toolName":"(ask_user|exit_plan_mode)")`;

const text = v.fallback(v.string(), "");
const Step = v.object({
  type: v.string(),
  timestamp: v.pipe(text, v.transform(Date.parse)),
  agentId: text,
  data: v.object({
    message: text,
    requestId: text,
    toolName: text,
    arguments: v.fallback(v.optional(v.object({ message: text, question: text })), undefined),
    permissionRequest: v.optional(v.object({ fullCommandText: text, fileName: text })),
  }),
});
type Step = v.InferOutput<typeof Step>;

/** No hook reports a plan's dialog, an answer or a stopped turn. The hook for an error does not say if the turn is over. */
export async function poll(machine: Machine, agent: AgentFacts, times: HookTimes): Promise<Polled | undefined> {
  const read = (pattern: string): Promise<Record<string, unknown>[]> =>
    recentRecords(machine, agent.conversation ?? "", pattern, AbortSignal.timeout(LOOK_MS));
  const all = (await read(STEPS)).flatMap((record) => {
    const { success, output } = v.safeParse(Step, record);
    return success ? output : [];
  });
  const steps = all.slice(all.findLastIndex(({ type }) => type === "session.resume") + 1);
  const own = steps.filter(({ agentId, timestamp }) => !agentId && timestamp >= times.turn);
  const ending = own.findLast(({ type }) => type === "abort" || type === "session.error");
  if (ending) return ending.type === "abort" ? { state: "idle" } : { state: "failed", text: ending.data.message };
  const dialog = openPermission(steps) ?? openQuestion(own);
  if (dialog) return dialog;
  if (agent.state === "needs_you") {
    const isProgress = ({ type, agentId }: Step): boolean => !agentId || type !== "assistant.turn_end";
    return steps.some((step) => step.timestamp >= times.last && isProgress(step)) ? { state: "working" } : undefined;
  }
  if (!agent.paused || Date.now() - agent.since < WAKING_MS) return undefined;
  return runningSubagents(await read(`^\\{"type":"(${SUBAGENT_RECORDS})"`)) > 0 ? undefined : { state: "idle" };
}

/** A subagent's permission can outlast the turn that started it. These texts are those of Copilot's own hook. */
function openPermission(steps: readonly Step[]): Polled | undefined {
  const answered = new Set(steps.flatMap(({ type, data }) => (type === "permission.completed" ? data.requestId : [])));
  const open = steps.find(({ data }) => data.permissionRequest && !answered.has(data.requestId))?.data
    .permissionRequest;
  if (open?.fullCommandText) return { state: "needs_you", text: `Run command: ${open.fullCommandText}` };
  return open && { state: "needs_you", text: open.fileName ? `Edit file: ${open.fileName}` : undefined };
}

function openQuestion(own: readonly Step[]): Polled | undefined {
  const { toolName, arguments: input } = own.findLast(({ type }) => !type.startsWith("permission."))?.data ?? {};
  if (toolName === "exit_plan_mode") return { state: "needs_you", text: "Its plan is ready for review." };
  return toolName === "ask_user" ? { state: "needs_you", text: input?.message || input?.question } : undefined;
}
