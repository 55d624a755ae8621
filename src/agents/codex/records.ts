import { fileURLToPath } from "node:url";
import * as v from "valibot";
import { counted } from "../../text/count.ts";
import { deletedFile, newFile } from "../blocks.ts";
import { imagesAmong } from "../images.ts";
import type { Reading } from "../lines.ts";
import type { ChatEntry, FileEdit } from "../model.ts";

const Parts = v.pipe(
  v.array(v.object({ type: v.string(), text: v.optional(v.string()) })),
  // An attached image has a record of its own.
  v.transform((parts) => parts.filter(({ type }) => type !== "local_image")),
  v.transform((parts) => parts.map(({ type, text }) => text ?? `[${type}]`).join("\n")),
);
const optionalText = v.nullish(v.string(), "");
const Failure = v.nullish(v.object({ message: v.string() }));
const status = v.string();

const Change = v.variant("type", [
  v.object({ type: v.literal("update"), unified_diff: v.string(), move_path: v.nullish(v.string()) }),
  v.object({ type: v.picklist(["add", "delete"]), content: v.string() }),
]);

const Item = v.variant("type", [
  v.object({ type: v.picklist(["UserMessage", "AgentMessage"]), content: Parts }),
  v.object({ type: v.literal("Reasoning"), summary_text: v.array(v.string()), raw_content: v.array(v.string()) }),
  v.object({
    type: v.literal("CommandExecution"),
    status,
    command: v.array(v.string()),
    aggregated_output: optionalText,
    source: optionalText,
  }),
  v.object({ type: v.literal("FileChange"), status, changes: v.record(v.string(), Change), stderr: optionalText }),
  v.object({
    type: v.literal("McpToolCall"),
    status,
    server: v.string(),
    tool: v.string(),
    arguments: v.optional(v.unknown()),
    result: v.nullish(v.object({ content: Parts })),
    error: Failure,
  }),
  v.object({ type: v.literal("ImageView"), path: v.string() }),
  v.object({ type: v.literal("ContextCompaction") }),
]);

/** All words come from `event_msg` records. The `response_item` records repeat them, mixed with the model's instructions. */
const Event = v.object({
  type: v.literal("event_msg"),
  payload: v.variant("type", [
    v.object({ type: v.literal("item_completed"), item: Item }),
    v.object({ type: v.literal("task_complete"), error: Failure }),
    v.object({ type: v.literal("turn_aborted") }),
    // Only the earlier format keeps the turns that the person went back from.
    v.object({ type: v.literal("thread_rolled_back"), num_turns: v.number() }),
    v.object({ type: v.picklist(["error", "user_message", "agent_message"]), message: v.string() }),
  ]),
});

/** Only these records hold the bytes of an image, which the person has attached or a tool has returned. */
const ModelInput = v.object({
  type: v.literal("response_item"),
  payload: v.union([
    v.object({ role: v.literal("user"), content: v.array(v.unknown()) }),
    v.object({ output: v.array(v.unknown()) }),
  ]),
});

/**
 * Going back to an earlier prompt starts a rollout whose `ordinal` goes on from another's. A rollout with no `ordinal`
 * has Codex's earlier format, which it keeps when it is resumed. Its words are in `user_message` and `agent_message`.
 */
const Opening = v.object({ type: v.literal("session_meta"), ordinal: v.optional(v.number()) });
const LEFT_OUT = {
  turns: "The turns before this point show only in the terminal",
  calls: "An older Codex began this conversation, so its tool calls show only in the terminal",
};

type Content = Omit<ChatEntry, "id">;

export function readRecord(record: unknown, place: string): Reading {
  if (v.is(Opening, record) && record.ordinal !== 0)
    return { entries: [{ id: place, kind: "note", text: record.ordinal ? LEFT_OUT.turns : LEFT_OUT.calls }] };
  if (v.is(ModelInput, record)) {
    const { payload } = v.parse(ModelInput, record);
    const byPerson = "role" in payload;
    const { images } = imagesAmong(byPerson ? payload.content : payload.output, place);
    return { entries: images ? [{ id: place, kind: "images", images, byPerson }] : [] };
  }
  const event = v.safeParse(Event, record);
  const content = event.success ? eventContent(event.output.payload) : undefined;
  return { entries: content?.text || content?.tool ? [{ id: place, ...content }] : [] };
}

function eventContent(event: v.InferOutput<typeof Event>["payload"]): Content {
  switch (event.type) {
    case "item_completed":
      return itemContent(event.item);
    case "task_complete":
      return { kind: "note", text: event.error?.message };
    case "turn_aborted":
      return { kind: "note", text: "Interrupted" };
    case "thread_rolled_back":
      return { kind: "note", text: `Rewound by ${counted(event.num_turns, "turn")}` };
    case "error":
      return { kind: "note", text: event.message };
    case "user_message":
      return { kind: "prompt", text: event.message };
    case "agent_message":
      return { kind: "answer", text: event.message };
  }
}

function itemContent(item: v.InferOutput<typeof Item>): Content {
  const status = "status" in item ? item.status : "completed";
  const call = {
    kind: "tool",
    failed: status !== "completed",
    ...(status === "declined" && { denied: true }),
  } as const;
  switch (item.type) {
    case "UserMessage":
      return { kind: "prompt", text: item.content };
    case "AgentMessage":
      return { kind: "answer", text: item.content };
    case "Reasoning":
      return { kind: "thinking", text: item.summary_text.join("\n\n") || item.raw_content.join("\n\n") };
    case "ContextCompaction":
      return { kind: "note", text: "Conversation compacted" };
    case "CommandExecution": {
      const input = item.command.slice(/^-l?c$/.test(item.command[1] ?? "") ? 2 : 0).join(" ");
      const whose = item.source === "user_shell" && { byPerson: true };
      return { ...call, tool: "Shell", text: input.split("\n")[0], input, output: item.aggregated_output, ...whose };
    }
    case "ImageView":
      return { ...call, tool: "Read", text: item.path.startsWith("file:") ? fileURLToPath(item.path) : item.path };
    case "FileChange": {
      const edits = Object.entries(item.changes).map(([path, change]) => editFromChange(path, change));
      return { ...call, tool: "Edit", text: edits.map(({ path }) => path).join(", "), output: item.stderr, edits };
    }
    case "McpToolCall": {
      const [input, output] = [JSON.stringify(item.arguments, null, 2), item.error?.message ?? item.result?.content];
      return { ...call, tool: item.server, text: item.tool, input, output };
    }
  }
}

function editFromChange(path: string, change: v.InferOutput<typeof Change>): FileEdit {
  if (change.type === "update") return { path: change.move_path ?? path, hunks: change.unified_diff };
  return (change.type === "add" ? newFile : deletedFile)(path, change.content);
}
