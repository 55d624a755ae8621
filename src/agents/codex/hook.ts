import * as v from "valibot";
import type { Decision } from "../../attention/kinds/permission.ts";
import { gather } from "../../machine/files.ts";
import type { Machine } from "../../machine/machine.ts";
import { runOn } from "../../machine/run.ts";
import type { AgentFacts } from "../../store/agents.ts";
import type { AgentEvent, Polled } from "../event.ts";
import {
  commonNews,
  type Display,
  decisionLine,
  denial,
  describedFields,
  eventOf,
  type HookEvent,
  parseHookEvent,
  transcriptWords,
} from "../hook-event.ts";
import { isTranscriptPath } from "../lines.ts";
import type { Rewrite } from "../placed-edit.ts";
import { patchChanges } from "./hook-patch.ts";
import { recordSteps } from "./hook-words.ts";

const LOOK_MS = 5000;
/** `ps` gives whole seconds, and another command of the same step can start just after the permission request. */
const MARGIN_MS = 1500;
/** Prints the age in seconds of each command that session `$1` runs. The brackets keep grep from finding itself. */
const COMMAND_AGES = `ps axeww -o pid=,ppid=,etime=,command= | grep "CODEX_SESSION_I[D]=$1" | awk '
  { parent[$1] = $2; n = split($3, t, /[-:]/); age[$1] = n > 2 ? 3600 : t[1] * 60 + t[2] }
  END { for (pid in age) if (!(parent[pid] in age) && parent[pid] > 1) print age[pid] }'`;
/** The record that ends a failed turn is no longer than this. */
const TAIL_BYTES = 32 * 1024;

const Id = v.pipe(v.string(), v.uuid());
const Command = v.looseObject({ command: v.string() });
const FailedTurn = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    payload: v.object({ type: v.literal("task_complete"), error: v.object({ message: v.optional(v.string()) }) }),
  }),
);

export { confirmFolder } from "./hook-folder.ts";

export const title = "Codex";
export const failsQuietly = true;

export function read(given: unknown): AgentEvent | undefined {
  const event = parseHookEvent(given);
  const news = commonNews(event, toolDisplay);
  return eventOf(event, news?.permission?.tool === "apply_patch" ? { ...news, folderUnsure: true } : news);
}

function toolDisplay({ tool_name: tool, tool_input: input }: HookEvent): Display {
  if (!["Bash", "apply_patch"].includes(tool) || !v.is(Command, input)) return {};
  const { command, ...rest } = input;
  const edits = tool === "apply_patch" ? patchChanges(command)?.map(({ edit }) => edit) : undefined;
  if (!edits) return { command, ...describedFields(rest) };
  return { edits, summary: `Edit ${edits.map(({ path }) => path).join(", ")}`, ...describedFields(rest) };
}

export const lastWords = transcriptWords(recordSteps);

export function rewrites(given: unknown): Rewrite[] | undefined {
  const { tool_input: input } = parseHookEvent(given);
  return v.is(Command, input) ? patchChanges(input.command)?.map(({ rewrite }) => rewrite) : undefined;
}

/** Codex refuses a decision that has any field but `behavior` and `message`. */
export function decision(_given: unknown, decided: Decision): string {
  return decided.behavior === "deny" ? denial(decided.message) : decisionLine({ behavior: "allow" });
}

/** No hook reports that an approved command has started, or that a turn has failed. */
export async function poll(
  machine: Machine,
  { session, conversation = "", state, since }: AgentFacts,
): Promise<Polled | undefined> {
  if (state !== "needs_you") return isTranscriptPath(conversation) ? failureIn(machine, conversation) : undefined;
  if (!v.is(Id, session)) return undefined;
  const waited = Date.now() - since;
  const run = { argv: ["sh", "-c", COMMAND_AGES, "sh", session], limit: 64 * 1024 };
  const printed = (await runOn(machine, run, AbortSignal.timeout(LOOK_MS))).stdout.toString();
  return printed.match(/\d+/g)?.some((age) => Number(age) * 1000 + MARGIN_MS <= waited)
    ? { state: "working" }
    : undefined;
}

/** Every working Codex is polled, even with no window open, so its rollout is read with no shell. */
async function failureIn(machine: Machine, path: string): Promise<Polled | undefined> {
  const end = (await machine.files.stat({ path }))?.size;
  if (!end) return undefined;
  const range = { path, start: Math.max(0, end - TAIL_BYTES), end, limit: TAIL_BYTES };
  const tail = await gather(machine.files.read(range, AbortSignal.timeout(LOOK_MS)), TAIL_BYTES);
  const last = v.safeParse(FailedTurn, tail.toString("utf8", tail.lastIndexOf("\n", -2) + 1));
  return last.success ? { state: "failed", text: last.output.payload.error.message } : undefined;
}
