import * as v from "valibot";
import type { Machine } from "../../machine/machine.ts";
import { ownTranscript, parseHookEvent } from "../hook-event.ts";
import { type Search, searchFile } from "../last-words.ts";

const Line = v.object({
  payload: v.object({
    type: v.picklist(["function_call", "custom_tool_call", "function_call_output", "custom_tool_call_output"]),
    call_id: v.string(),
    name: v.optional(v.string()),
    input: v.optional(v.string()),
  }),
});

/**
 * Codex also takes a patch from a shell command, in that command's folder, and still gives its hook the session's
 * folder. So a patch's folder is known only if the rollout shows that the model called the patch tool itself.
 */
export async function confirmFolder(machine: Machine, given: unknown, signal: AbortSignal): Promise<boolean> {
  const event = parseHookEvent(given);
  const path = event.agent_id ? undefined : ownTranscript(event);
  return path !== undefined && (await searchFile(machine, path, searchCalls, signal))?.isDirect === true;
}

function searchCalls(records: unknown[]): Search<{ isDirect: boolean }> {
  const all = records.flatMap((record) => (v.is(Line, record) ? record.payload : []));
  const ended = new Set(all.flatMap(({ type, call_id }) => (type.endsWith("output") ? call_id : [])));
  const open = all.filter(({ call_id }) => !ended.has(call_id));
  if (open.length === 0) return all.length > 0 ? "unwritten" : "cut";
  const onlyPatches = (script = ""): boolean =>
    script.includes("tools.apply_patch(") && !/\btools(\[|\.(?!apply_patch\())/.test(script);
  return {
    isDirect: open.every(({ name, input }) => name === "apply_patch" || (name === "exec" && onlyPatches(input))),
  };
}
