import * as v from "valibot";
import type { Decision } from "../../attention/kinds/permission.ts";
import { gather } from "../../machine/files.ts";
import type { Machine } from "../../machine/machine.ts";
import type { AgentFacts } from "../../store/agents.ts";
import { Input } from "../blocks.ts";
import type { AgentEvent, Polled } from "../event.ts";
import {
  commonNews,
  decisionLine,
  denial,
  eventOf,
  type HookEvent,
  type News,
  parseHookEvent,
  transcriptWords,
} from "../hook-event.ts";
import type { Rewrite } from "../placed-edit.ts";
import { processFiles } from "./agent.ts";
import { fileChange } from "./hook-edits.ts";
import { alwaysOffers } from "./hook-suggestions.ts";
import { toolDisplay } from "./hook-tools.ts";
import { recordSteps } from "./hook-words.ts";

/** The notification types that mean Claude waits for the person. Old versions of Claude Code send no type. */
const ASKS = ["", "permission_prompt", "worker_permission_prompt"];
/** An MCP server's dialog belongs to no permission. */
const DIALOGS = new Map<string, News["dialog"]>([
  ["elicitation_dialog", "opens"],
  ["elicitation_url_dialog", "opens"],
  ["elicitation_response", "closes"],
  ["elicitation_complete", "closes"],
]);
/** The background tasks that are sure to end and wake the agent. Any other, such as a dev server, may run for ever. */
const WAKING = ["subagent", "workflow"];
/** Claude Code ignores an allow for these tools unless the decision includes the tool's input. */
const TAKE_INPUT = ["AskUserQuestion", "ExitPlanMode"];

const LOOK_MS = 5000;
const MAX_STATUS_BYTES = 64 * 1024;

const Task = v.object({ status: v.picklist(["running", "pending"]), type: v.fallback(v.string(), "") });
/** Only a session in a terminal shows its dialog, and so has the status `waiting`, while the hook waits. */
const Status = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ sessionId: v.string(), kind: v.literal("interactive"), entrypoint: v.literal("cli"), status: v.string() }),
);

export const title = "Claude";

export function read(given: unknown): AgentEvent | undefined {
  const event = parseHookEvent(given);
  return eventOf(event, ownNews(event) ?? commonNews(event, toolDisplay));
}

export const lastWords = transcriptWords(recordSteps);

export function rewrites(given: unknown): Rewrite[] | undefined {
  const change = fileChange(parseHookEvent(given));
  return change && [change.rewrite];
}

function ownNews(event: HookEvent): News | undefined {
  const { hook_event_name: name, notification_type: type } = event;
  if (name === "Notification" && type === "idle_prompt") return { state: "idle", text: "", reminder: true };
  if (name === "Notification" && ASKS.includes(type)) return { state: "needs_you", text: event.message };
  const dialog = name === "Notification" ? DIALOGS.get(type) : undefined;
  if (dialog) return { state: dialog === "opens" ? "needs_you" : "working", text: event.message, dialog };
  if (name === "UserPromptSubmit" && event.prompt.startsWith("<task-notification>"))
    return { state: "working", text: "", woken: true };
  const tasks = event.background_tasks.filter((task) => v.is(Task, task));
  if (name !== "Stop" || tasks.length === 0 || event.agent_id) return undefined;
  const paused = tasks.some((task) => WAKING.includes(task.type));
  return { state: paused ? "working" : "done", text: event.last_assistant_message, background: tasks.length, paused };
}

export function decision(given: unknown, decided: Decision): string {
  if (decided.behavior === "deny") return denial(decided.message);
  const { tool_name, tool_input, permission_suggestions } = parseHookEvent(given);
  const takesInput = TAKE_INPUT.includes(tool_name) && v.is(Input, tool_input);
  return decisionLine({
    behavior: "allow",
    updatedInput: takesInput
      ? { ...tool_input, answers: decided.answers, ...planWithComments(tool_input, decided.message) }
      : undefined,
    updatedPermissions:
      decided.always === undefined ? undefined : alwaysOffers(permission_suggestions)[decided.always]?.updates,
  });
}

/** An allow has no field for comments, so they go into the plan. Claude Code saves it and gives it to the model. */
function planWithComments({ plan }: Record<string, unknown>, comments?: string): { plan?: string } {
  if (typeof plan !== "string" || !comments) return {};
  return { plan: `${plan.trimEnd()}\n\n## The user's review of this plan\n\n${comments}` };
}

/** No hook reports a Yes or an Escape in the terminal, but the status in the process's file changes at once. */
export async function poll(machine: Machine, agent: AgentFacts): Promise<Polled | undefined> {
  const reads = (await statusFiles(machine, agent)).map((file) => v.safeParse(Status, file));
  const status = reads.flatMap(({ success, output }) =>
    success && output.sessionId === agent.session ? output.status : [],
  );
  if (status.includes("busy")) return { state: "working" };
  // The status `shell` means that the turn is over, and a command still runs in the background.
  return status.includes("idle") || status.includes("shell") ? { state: "idle" } : undefined;
}

/** The file is in the same folder as the transcript's `projects`. It is read directly, as a shell is costly. */
async function statusFiles(machine: Machine, { process, conversation = "" }: AgentFacts): Promise<string[]> {
  if (!process) return [];
  const folder = /^(\/.*)\/projects\/[^/]+\/[^/]+$/.exec(conversation)?.[1];
  const file = { path: `${folder ?? "~/.claude"}/sessions/${process.pid}.json`, limit: MAX_STATUS_BYTES };
  return gather(machine.files.read(file, AbortSignal.timeout(LOOK_MS)), MAX_STATUS_BYTES).then(
    (bytes) => [new TextDecoder().decode(bytes)],
    () => (folder ? [] : processFiles(machine, [process.pid])),
  );
}
