import * as v from "valibot";
import { Content, Input } from "../blocks.ts";
import type { HookEvent } from "../hook-event.ts";
import type { Step } from "../last-words.ts";

const flag = v.optional(v.boolean());
const Line = v.object({
  type: v.picklist(["user", "assistant"]),
  promptId: v.optional(v.string()),
  /** The call whose result this record adds to, such as the text of a skill. */
  sourceToolUseID: v.optional(v.string()),
  isSidechain: flag,
  isApiErrorMessage: flag,
  message: v.object({ content: Content }),
});
const Call = v.object({ type: v.literal("tool_use"), id: v.string(), name: v.string(), input: Input });
const Result = v.object({ tool_use_id: v.string() });

/** Reads a record of Claude's transcript, in search of what Claude wrote before the call that `event` asks about. */
export function recordSteps(record: unknown, event: HookEvent): Step[] {
  const line = v.safeParse(Line, record);
  if (!line.success || line.output.isSidechain || line.output.isApiErrorMessage || line.output.sourceToolUseID)
    return [];
  const { type, promptId, message } = line.output;
  if (type === "assistant")
    return message.content.flatMap((block): Step[] => {
      if (v.is(Call, block)) return [{ kind: "call", id: block.id, isAsked: isAsked(block, event) }];
      return block.type === "text" && block.text?.trim() ? [{ kind: "words", text: block.text }] : [];
    });
  const own = !promptId || !event.prompt_id || promptId === event.prompt_id;
  const results = message.content.flatMap((block): Step[] =>
    v.is(Result, block) ? [{ kind: "result", id: block.tool_use_id }] : [],
  );
  // A turn need not start with the person's prompt, so any other record on the user's side ends the search.
  return own && results.length > 0 ? results : [{ kind: "turn", own }];
}

/** A permission has no call's id, and its input is not quite the model's: a path is resolved, and a `cd` may be gone. */
function isAsked({ name, input }: v.InferOutput<typeof Call>, { tool_name, tool_input }: HookEvent): boolean {
  const { command, file_path } = v.is(Input, tool_input) ? tool_input : ({} as Record<string, unknown>);
  const fileName = (path: unknown): string | undefined => String(path).split("/").at(-1);
  if (name !== tool_name) return false;
  if (typeof command === "string") return String(input.command).includes(command);
  return fileName(input.file_path) === fileName(file_path);
}
