import * as v from "valibot";
import type { Decision } from "../../attention/kinds/permission.ts";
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
import type { Rewrite } from "../placed-edit.ts";
import { codexHomeOf } from "./home.ts";
import { patchChanges } from "./hook-patch.ts";
import { recordSteps } from "./hook-words.ts";

const LOOK_MS = 5000;
/** `ps` gives whole seconds, and another command of the same step can start just after the permission request. */
const MARGIN_MS = 1500;
/** Prints the age in seconds of each command that session `$1` runs. The brackets keep grep from finding itself. */
const COMMAND_AGES = `ps axeww -o pid=,ppid=,etime=,command= | grep "CODEX_SESSION_I[D]=$1" | awk '
  { parent[$1] = $2; n = split($3, t, /[-:]/); age[$1] = n > 2 ? 3600 : t[1] * 60 + t[2] }
  END { for (pid in age) if (!(parent[pid] in age) && parent[pid] > 1) print age[pid] }'`;
const LAST_RECORD = `tail -q -n 1 "\${2:-\${CODEX_HOME:-$HOME/.codex}}"/sessions/*/*/*/rollout-*-"$1".jsonl`;

const Id = v.pipe(v.string(), v.uuid());
const Command = v.looseObject({ command: v.string() });
const FailedTurn = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ payload: v.object({ type: v.literal("task_complete"), error: v.object({}) }) }),
);

export { confirmFolder } from "./hook-folder.ts";

export const title = "Codex";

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
  { session, conversation, state, since }: AgentFacts,
): Promise<Polled | undefined> {
  if (!v.is(Id, session)) return undefined;
  const waited = Date.now() - since;
  const argv = [
    "sh",
    "-c",
    state === "needs_you" ? COMMAND_AGES : LAST_RECORD,
    "sh",
    session,
    codexHomeOf(conversation) ?? "",
  ];
  const printed = (await runOn(machine, { argv, limit: 64 * 1024 }, AbortSignal.timeout(LOOK_MS))).stdout.toString();
  if (state !== "needs_you") return v.safeParse(FailedTurn, printed).success ? { state: "failed" } : undefined;
  return printed.match(/\d+/g)?.some((age) => Number(age) * 1000 + MARGIN_MS <= waited)
    ? { state: "working" }
    : undefined;
}
