import * as v from "valibot";
import { callEntry, editFromDiff, Input } from "../blocks.ts";
import { imagesAmong } from "../images.ts";
import type { Reading } from "../lines.ts";
import type { ChatEntry, FileEdit } from "../model.ts";

/** The names that the other agents give the same tools. */
const TOOLS = new Map([
  ["view", "read"],
  ["create", "write"],
  ["rg", "grep"],
  ["web_search", "websearch"],
]);

const text = v.optional(v.string());
const Call = v.object({ toolCallId: v.string(), toolName: v.string(), arguments: v.union([Input, v.string()]) });
const Result = v.object({
  toolCallId: v.string(),
  success: v.boolean(),
  result: v.optional(v.object({ content: text, detailedContent: text })),
  error: v.optional(v.object({ message: v.string(), code: text })),
  shellExecution: v.optional(v.object({ exitCode: v.nullish(v.number()) })),
  fileEdits: v.optional(v.array(v.object({ path: v.string() })), []),
});
const Line = v.variant("type", [
  v.object({ type: v.literal("user.message"), data: v.object({ content: v.string(), source: text }) }),
  v.object({ type: v.literal("assistant.message"), data: v.object({ content: text, reasoningText: text }) }),
  v.object({ type: v.picklist(["tool.execution_start", "tool.user_requested"]), data: Call }),
  v.object({ type: v.literal("tool.execution_complete"), data: Result }),
  v.object({
    type: v.literal("human_response.recorded"),
    data: v.object({ toolCallId: v.string(), response: v.object({ message: v.string(), content: Input }) }),
  }),
  v.object({ type: v.literal("session.binary_asset"), data: v.object({ type: v.literal("image"), data: v.string() }) }),
  v.object({
    type: v.picklist(["session.error", "session.warning", "session.info"]),
    data: v.object({ message: v.string() }),
  }),
  v.object({ type: v.literal("session.compaction_complete"), data: v.object({ success: v.literal(true) }) }),
  v.object({ type: v.literal("session.task_complete"), data: v.object({ summary: v.string() }) }),
  v.object({ type: v.literal("abort") }),
]);
/** A subagent's records stand among its parent's. */
const Own = v.object({ id: v.string(), agentId: v.optional(v.never()) });

/** `/rewind` cuts the file short, so a transcript is never a tree. */
export function readRecord(record: unknown, place: string): Reading {
  const line = v.safeParse(Line, record);
  return { entries: line.success && v.is(Own, record) ? lineEntries(line.output, record.id, place) : [] };
}

function lineEntries(line: v.InferOutput<typeof Line>, id: string, place: string): ChatEntry[] {
  switch (line.type) {
    case "user.message":
      // Copilot speaks in the user's name too, as when it loads a skill, and then names the source.
      return !line.data.content || (line.data.source ?? "user") !== "user"
        ? []
        : [{ id, kind: "prompt", text: line.data.content }];
    case "assistant.message": {
      const { content, reasoningText } = line.data;
      return [
        ...(reasoningText?.trim() ? [{ id: `${id}.thinking`, kind: "thinking", text: reasoningText } as const] : []),
        ...(content?.trim() ? [{ id, kind: "answer", text: content } as const] : []),
      ];
    }
    case "tool.execution_start":
    case "tool.user_requested": {
      const { toolCallId, toolName, arguments: input } = line.data;
      if (typeof input === "string") return [{ id: toolCallId, kind: "tool", tool: toolName, input }];
      return toolName === "local_shell"
        ? [{ ...callEntry(toolCallId, "bash", input), tool: "Shell", byPerson: true }]
        : [callEntry(toolCallId, TOOLS.get(toolName) ?? toolName, input)];
    }
    case "tool.execution_complete":
      return [resultEntry(line.data)];
    case "human_response.recorded": {
      const { message: question, content } = line.data.response;
      return [
        { id: line.data.toolCallId, kind: "tool", answers: [{ question, answer: Object.values(content).join(", ") }] },
      ];
    }
    case "session.binary_asset":
      return [{ id, kind: "images", ...imagesAmong([line.data], place) }];
    case "session.compaction_complete":
      return [{ id, kind: "note", text: "Conversation compacted" }];
    case "session.task_complete":
      return [{ id, kind: "answer", text: line.data.summary }];
    case "abort":
      return [{ id, kind: "note", text: "Interrupted" }];
    default:
      return [{ id, kind: "note", text: line.data.message }];
  }
}

function resultEntry({
  toolCallId,
  success,
  result,
  error,
  shellExecution,
  fileEdits,
}: v.InferOutput<typeof Result>): ChatEntry {
  const output = error?.message ?? result?.content?.replace(/\n?<shellId: \S+ completed with exit code 0>$/, "");
  const edits = editsIn(result?.detailedContent ?? "", fileEdits);
  return {
    ...{ id: toolCallId, kind: "tool", output, failed: !success || Boolean(shellExecution?.exitCode) },
    ...((error?.code === "denied" || error?.code === "rejected") && { denied: true }),
    ...(edits.length > 0 && { edits }),
  };
}

/** The result has one diff for each file that the call changed, and heads it with the file's path. */
function editsIn(diffs: string, files: readonly { path: string }[]): FileEdit[] {
  return diffs.split(/^(?=diff --git )/m).flatMap((diff) => {
    const file = files.find(
      ({ path }) => diff.startsWith(`diff --git a${path} `) || diff.split("\n", 1)[0]?.endsWith(` b${path}`),
    );
    return file ? editFromDiff(file.path, diff) : [];
  });
}
