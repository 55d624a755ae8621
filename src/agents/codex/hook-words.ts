import * as v from "valibot";
import { joinedText } from "../blocks.ts";
import type { HookEvent } from "../hook-event.ts";
import type { Step } from "../last-words.ts";

const Line = v.object({
  payload: v.variant("type", [
    v.object({ type: v.literal("task_started"), turn_id: v.string() }),
    v.object({
      type: v.literal("item_completed"),
      turn_id: v.string(),
      item: v.object({
        type: v.literal("AgentMessage"),
        content: v.array(v.object({ type: v.string(), text: v.string() })),
      }),
    }),
    v.object({ type: v.picklist(["function_call", "custom_tool_call"]), call_id: v.string() }),
    v.object({ type: v.picklist(["function_call_output", "custom_tool_call_output"]), call_id: v.string() }),
  ]),
});

/** Reads a record of Codex's rollout. A call there is a script that may run anything, so any call may be the one that asks. */
export function recordSteps(record: unknown, event: HookEvent): Step[] {
  if (!v.is(Line, record)) return [];
  const { payload } = record;
  if ("call_id" in payload) {
    const id = payload.call_id;
    return [payload.type.endsWith("output") ? { kind: "result", id } : { kind: "call", id, isAsked: true }];
  }
  const own = payload.turn_id === event.turn_id;
  if (payload.type === "task_started" || !own) return [{ kind: "turn", own }];
  return [{ kind: "words", text: joinedText(payload.item.content) }];
}
