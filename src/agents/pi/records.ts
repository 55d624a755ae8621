import * as v from "valibot";
import { Content, callEntry, editFromHunks, type Hunk, Input, joinedText, spokenEntries } from "../blocks.ts";
import { imagesAmong } from "../images.ts";
import type { Reading } from "../lines.ts";
import type { ChatEntry } from "../model.ts";

const NOTES = new Map([
  ["compaction", "Conversation compacted"],
  ["branch_summary", "Another branch was summarized"],
]);

const Line = v.looseObject({ type: v.string(), id: v.string(), parentId: v.nullable(v.string()) });
const Call = v.object({ type: v.literal("toolCall"), id: v.string(), name: v.string(), arguments: Input });
const Message = v.variant("role", [
  v.object({ role: v.literal("user"), content: Content }),
  v.object({
    role: v.literal("assistant"),
    content: Content,
    stopReason: v.optional(v.string()),
    errorMessage: v.optional(v.string()),
  }),
  v.object({
    role: v.literal("toolResult"),
    toolCallId: v.string(),
    content: Content,
    isError: v.boolean(),
    details: v.optional(v.unknown()),
  }),
  v.object({
    role: v.literal("bashExecution"),
    command: v.string(),
    output: v.string(),
    exitCode: v.nullish(v.number()),
  }),
]);
const Edited = v.object({ diff: v.string() });

/** A record of an unknown type gives no entries, but is still a node of the tree. */
export function readRecord(record: unknown, place: string): Reading {
  const { type, id, parentId, message } = v.parse(Line, record);
  const known = v.safeParse(Message, message);
  const text = NOTES.get(type);
  const entries: ChatEntry[] = known.success
    ? entriesOf(known.output, id, place)
    : text
      ? [{ id, kind: "note", text }]
      : [];
  return { entries, node: { id, parent: parentId } };
}

function entriesOf(message: v.InferOutput<typeof Message>, id: string, place: string): ChatEntry[] {
  switch (message.role) {
    case "user":
      return [{ id, kind: "prompt", text: joinedText(message.content), ...imagesAmong(message.content, place) }];
    case "assistant": {
      const text = message.stopReason === "aborted" ? "Interrupted" : message.errorMessage;
      const entries = message.content.flatMap((block, at) => {
        if (!v.is(Call, block)) return spokenEntries(block, `${id}.${at}`);
        // The calls of a reply that was cut short never run, and get no result.
        return { ...callEntry(block.id, block.name, block.arguments), ...(text && { failed: true }) };
      });
      return text ? [...entries, { id, kind: "note", text }] : entries;
    }
    case "toolResult": {
      const { toolCallId, content, isError, details } = message;
      const output = joinedText(content);
      // This sentence is the only place where the result names its file.
      const path = /^Successfully replaced .*? in (.*)\.$/s.exec(output)?.[1] ?? "";
      const edits = v.is(Edited, details) && { edits: [editFromHunks(path, parseHunks(details.diff))] };
      return [{ id: toolCallId, kind: "tool", output, failed: isError, ...edits, ...imagesAmong(content, place) }];
    }
    case "bashExecution": {
      const { command, output, exitCode } = message;
      return [{ ...callEntry(id, "bash", { command }), output, failed: exitCode !== 0, byPerson: true }];
    }
  }
}

/** pi's diff numbers an added line as in the new file, and any other line as in the old. `...` is a gap. */
function parseHunks(diff: string): Hunk[] {
  const hunks: Hunk[] = [];
  let open: Hunk | undefined;
  let growth = 0;
  for (const row of diff.split("\n")) {
    const [, sign, number, text] = /^([ +-]) *(\d+) (.*)$/s.exec(row) ?? [];
    if (!sign) {
      open = undefined;
      continue;
    }
    if (!open) {
      const oldStart = Number(number) - (sign === "+" ? growth : 0);
      open = { oldStart, newStart: oldStart + growth, lines: [] };
      hunks.push(open);
    }
    open.lines.push(sign + text);
    growth += Number(sign === "+") - Number(sign === "-");
  }
  return hunks;
}
