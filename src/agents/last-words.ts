import { gather } from "../machine/files.ts";
import type { Machine } from "../machine/machine.ts";
import { parseLines } from "../protocol/agent-log.ts";

/** How much of a transcript's end is read at first, and then if that holds too little of the turn. */
const SPANS = [128 * 1024, 2 * 1024 * 1024];
const MAX_LENGTH = 4000;

/** What one part of a transcript means for the search. A `turn` is `own` if it is the turn that asks. */
export type Step =
  | { kind: "turn"; own: boolean }
  | { kind: "words"; text: string }
  | { kind: "call"; id: string; isAsked: boolean }
  | { kind: "result"; id: string };

/** The call is `unwritten` if the transcript does not have it yet. The search is `cut` if it needs earlier steps. */
export type Search<Found> = Found | "unwritten" | "cut";

/** Looks for the agent's last message before the call that waits. Only that call's own turn counts. */
export function searchSteps(steps: readonly Step[]): Search<{ words?: string }> {
  const start = steps.findLast((step) => step.kind === "turn");
  if (start?.own === false) return "unwritten";
  const turn = steps.slice(start ? steps.lastIndexOf(start) : 0);
  const ended = new Set(turn.flatMap((step) => (step.kind === "result" ? step.id : [])));
  const at = turn.findIndex((step) => step.kind === "call" && step.isAsked && !ended.has(step.id));
  if (at === -1) return steps.length > 0 ? "unwritten" : "cut";
  const words = turn.slice(0, at).findLast((step) => step.kind === "words");
  return words ? { words: endOf(words.text) } : start ? {} : "cut";
}

/** Follows a transcript of JSON lines until it has the call, because Claude Code writes it just after its hook starts. */
export async function searchFile<Found extends object>(
  machine: Machine,
  path: string,
  search: (records: unknown[]) => Search<Found>,
  signal: AbortSignal,
): Promise<Found | undefined> {
  for await (const _ of machine.files.watch({ path, heldOpen: true }, signal)) {
    const end = (await machine.files.stat({ path }))?.size ?? 0;
    for (const limit of end > 0 ? SPANS : []) {
      const start = Math.max(0, end - limit);
      const bytes = await gather(machine.files.read({ path, start, end, limit }, signal), limit);
      const found = search(parseLines(bytes.toString()));
      if (typeof found === "object") return found;
      if (found === "unwritten" || start === 0) break;
    }
  }
  return undefined;
}

/** A message that is too long loses its start, because its end is nearest the call. */
function endOf(text: string): string | undefined {
  const words = text.trim().replaceAll("\r\n", "\n");
  return words.length > MAX_LENGTH ? `…${words.slice(1 - MAX_LENGTH).toWellFormed()}` : words || undefined;
}
