import * as v from "valibot";
import { Content, callEntry, editFromHunks, Input, joinedText, newFile, spokenEntries } from "../blocks.ts";
import { imagesAmong } from "../images.ts";
import type { Reading } from "../lines.ts";
import type { ChatEntry } from "../model.ts";
import { type RecordIds, typedEntries } from "./typed.ts";

/** A hook's refusal counts as a rule's. */
const DENIALS = ["user-rejected", "permission-rule"];

const Link = v.object({ uuid: v.optional(v.string()), parentUuid: v.nullish(v.string()) });
/** The origin of a prompt that the person typed, or sent through the mod. */
const FromPerson = v.object({
  origin: v.union([v.object({ kind: v.literal("human") }), v.object({ asUser: v.literal(true) })]),
});
const flag = v.optional(v.boolean());
const Line = v.object({
  type: v.string(),
  content: v.fallback(v.string(), ""),
  subtype: v.optional(v.string()),
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  message: v.optional(v.object({ content: Content }), { content: [] }),
  toolUseResult: v.optional(v.unknown()),
  toolDenialKind: v.optional(v.unknown()),
  attachment: v.optional(v.unknown()),
  origin: v.optional(v.unknown()),
});
const Call = v.object({ type: v.literal("tool_use"), id: v.string(), name: v.string(), input: Input });
const Result = v.object({ tool_use_id: v.string(), content: v.optional(Content, []), is_error: flag });
const Created = v.object({ type: v.literal("create"), filePath: v.string(), content: v.string() });
const Patched = v.object({
  filePath: v.string(),
  structuredPatch: v.array(v.object({ oldStart: v.number(), newStart: v.number(), lines: v.array(v.string()) })),
});
/** A prompt that was typed during a turn. */
const Queued = v.object({ type: v.literal("queued_command"), prompt: Content });
const Answered = v.object({ answers: v.record(v.string(), v.string()) });
const CutOff = v.object({ interrupted: v.literal(true) });

/**
 * `/rewind` leaves the undone records in the file, and the next typed record names an earlier parent. Only typed
 * records' parents are followed, because the other parent links skip the results of parallel calls.
 */
export function readRecord(record: unknown, place: string): Reading {
  const { uuid, parentUuid } = v.parse(Link, record);
  const line = v.safeParse(Line, record);
  const entries = line.success
    ? lineEntries(line.output, { id: uuid ?? place, parent: parentUuid ?? place, place })
    : [];
  const isTyped = entries.some(({ kind, tool }) => kind === "prompt" || tool === "Shell");
  return { entries, node: uuid ? { id: uuid, parent: isTyped ? parentUuid : undefined } : undefined };
}

function lineEntries(line: v.InferOutput<typeof Line>, ids: RecordIds): ChatEntry[] {
  const { id, place } = ids;
  const { type, subtype, content, message, attachment, toolUseResult } = line;
  if (line.isSidechain || line.isMeta || line.isCompactSummary) return [];
  if (subtype === "compact_boundary") return [{ id, kind: "note", text: "Conversation compacted" }];
  if (subtype === "informational") return [{ id, kind: "note", text: content }];
  if (subtype === "local_command") return typedEntries([{ type: "text", text: content }], ids);
  if (line.isApiErrorMessage) return [{ id, kind: "note", text: joinedText(message.content) }];
  if (v.is(Queued, attachment))
    return typedEntries(v.parse(Queued, attachment).prompt, ids, v.is(FromPerson, attachment));
  if (type === "assistant")
    return message.content.flatMap((block, at) =>
      v.is(Call, block) ? callEntry(block.id, block.name, block.input) : spokenEntries(block, `${id}.${at}`),
    );
  if (type !== "user") return [];
  const isDenial = DENIALS.some((kind) => kind === line.toolDenialKind);
  const results = message.content.flatMap((block): ChatEntry[] => {
    const result = v.safeParse(Result, block);
    if (!result.success) return [];
    const { tool_use_id, content, is_error } = result.output;
    const failed = is_error || v.is(CutOff, toolUseResult);
    const shown = { output: joinedText(content), ...imagesAmong(content, place), ...resultParts(toolUseResult) };
    return [{ id: tool_use_id, kind: "tool", failed, ...(failed && isDenial && { denied: true }), ...shown }];
  });
  return [...results, ...typedEntries(message.content, ids, v.is(FromPerson, line))];
}

function resultParts(result: unknown): Pick<ChatEntry, "edits" | "answers"> {
  if (v.is(Answered, result))
    return { answers: Object.entries(result.answers).map(([question, answer]) => ({ question, answer })) };
  if (v.is(Created, result)) return { edits: [newFile(result.filePath, result.content)] };
  return v.is(Patched, result) ? { edits: [editFromHunks(result.filePath, result.structuredPatch)] } : {};
}
