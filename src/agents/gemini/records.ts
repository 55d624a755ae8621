import * as v from "valibot";
import { callEntry, editFromDiff, Input } from "../blocks.ts";
import { imagesAmong } from "../images.ts";
import { justBefore, type Reading } from "../lines.ts";
import type { ChatEntry } from "../model.ts";

/** The names that the other agents give the same tools. */
const TOOLS = new Map([
  ["run_shell_command", "Bash"],
  ["read_file", "Read"],
  ["replace", "Edit"],
  ["write_file", "Write"],
  ["grep_search", "Grep"],
  ["list_directory", "List"],
  ["google_web_search", "WebSearch"],
]);
const ENDED = ["success", "error", "cancelled"];
/** Matches what Gemini adds in the user's name. */
const ADDED = /^<(session|hook)_context>/;
const OWN_COMMAND =
  /^I ran the following shell command:\n```sh\n(.*?)\n```\n\nThis produced the following result:\n```\n(.*)\n```$/s;
/** After a compaction, the model is made to say this to its summary. */
const THANKS = "Got it. Thanks for the additional context!";

const text = v.optional(v.string());
const Parts = v.union([
  v.pipe(
    v.string(),
    v.transform((words): Part[] => [{ text: words }]),
  ),
  v.array(
    v.object({
      text,
      thought: v.optional(v.boolean()),
      inlineData: v.optional(v.object({ data: v.string(), mimeType: v.string() })),
      functionResponse: v.optional(v.object({ response: v.fallback(v.object({ output: text, error: text }), {}) })),
    }),
  ),
]);
interface Part {
  text?: string;
  thought?: boolean;
  inlineData?: { data: string; mimeType: string };
  functionResponse?: { response: { output?: string; error?: string } };
}
const Call = v.object({
  id: v.string(),
  name: v.string(),
  args: Input,
  status: v.string(),
  result: v.nullish(Parts, []),
  resultDisplay: v.optional(v.unknown()),
});
const Message = v.object({
  id: v.string(),
  type: v.string(),
  content: Parts,
  displayContent: v.optional(Parts),
  model: text,
  thoughts: v.optional(v.array(v.object({ subject: v.string(), description: v.string() })), []),
  toolCalls: v.optional(v.array(Call), []),
});
type Message = v.InferOutput<typeof Message>;

const Rewind = v.object({ $rewindTo: v.string() });
const Update = v.object({ $set: v.object({}) });
/** A reply that names no model is one that Gemini has made up, or copied. */
const MadeUp = v.object({ type: v.literal("gemini"), model: v.optional(v.never()) });
const Patch = v.object({ $patch: v.object({}) });
const Diff = v.object({ filePath: v.string(), fileDiff: v.string() });
const Questions = v.object({ questions: v.array(v.object({ question: v.string() })) });
const Answers = v.pipe(v.string(), v.parseJson(), v.object({ answers: v.record(v.string(), v.string()) }));

/**
 * Gemini writes a reply again whenever it changes. It also takes stopped and failed turns from the model, and a
 * compaction copies the turns that it keeps. The chat shows each turn once, unless the person has rewound it.
 */
export function readRecord(record: unknown, place: string, next?: unknown): Reading {
  // An update follows only the rewinds that Gemini makes by itself.
  if (v.is(Rewind, record))
    return { entries: [], node: v.is(Update, next) ? undefined : { id: place, parent: justBefore(record.$rewindTo) } };
  const message = v.safeParse(Message, record);
  if (!message.success) return { entries: [] };
  const isCopy = message.output.type === "user" && (v.is(MadeUp, next) || v.is(Patch, next));
  return { entries: isCopy ? [] : messageEntries(message.output, place), node: { id: message.output.id } };
}

export function isCompaction(record: unknown): boolean {
  return (
    v.is(MadeUp, record) &&
    v.safeParse(v.object({ content: v.tuple([v.object({ text: v.literal(THANKS) })]) }), record).success
  );
}

function messageEntries(message: Message, place: string): ChatEntry[] {
  const { id, type, content, model, thoughts, toolCalls } = message;
  if (type === "user") return promptEntries(message, place);
  const words = content.flatMap(({ text, thought }) => (text && !thought ? text : [])).join("");
  if (type !== "gemini") return words ? [{ id, kind: "note", text: words }] : [];
  if (!model) return isCompaction(message) ? [{ id, kind: "note", text: "Conversation compacted" }] : [];
  const thinking = thoughts
    .map(({ subject, description }) => `${subject && `**${subject}**\n\n`}${description}`)
    .join("\n\n");
  return [
    ...(thinking.trim() ? [{ id: `${id}.thoughts`, kind: "thinking", text: thinking } as const] : []),
    ...(words.trim() ? [{ id, kind: "answer", text: words } as const] : []),
    ...toolCalls.map((call) => toolEntry(call, place)),
  ];
}

function promptEntries({ id, content, displayContent }: Message, place: string): ChatEntry[] {
  if (content.some(({ functionResponse }) => functionResponse)) return [];
  const parts = (displayContent ?? content).flatMap(({ text }) => (text && !ADDED.test(text) ? text : []));
  const [words, attached] = [parts.join("\n"), imagesIn(content, place)];
  const [, input, output] = OWN_COMMAND.exec(words) ?? [];
  if (input)
    return [
      { id, kind: "tool", tool: "Shell", text: input.split("\n", 1)[0], input, output, failed: false, byPerson: true },
    ];
  return words || attached.images ? [{ id, kind: "prompt", text: words, ...attached }] : [];
}

function toolEntry(
  { id, name, args, status, result, resultDisplay }: v.InferOutput<typeof Call>,
  place: string,
): ChatEntry {
  const entry = callEntry(id, TOOLS.get(name) ?? name, args);
  if (!ENDED.includes(status)) return entry;
  const { output = "", error } =
    result.find(({ functionResponse }) => functionResponse)?.functionResponse?.response ?? {};
  const unwrapped = output.replace(/^<untrusted_context>\n(.*)\n<\/untrusted_context>$/s, "$1");
  const isShell = name === "run_shell_command";
  const printed = isShell ? unwrapped.replace(/^Output: /, "").replace(/\nProcess Group PGID: \d+$/, "") : unwrapped;
  const answered = v.safeParse(Answers, output);
  return {
    ...entry,
    output: error ?? printed,
    failed: status !== "success" || (isShell && /\nExit Code: [1-9]\d*$/.test(printed)),
    ...(/User denied execution|denied by policy/.test(error ?? "") && { denied: true }),
    ...(status === "success" &&
      v.is(Diff, resultDisplay) && { edits: [editFromDiff(resultDisplay.filePath, resultDisplay.fileDiff)] }),
    ...(answered.success &&
      v.is(Questions, args) && {
        answers: args.questions.map(({ question }, at) => ({ question, answer: answered.output.answers[at] ?? "" })),
      }),
    ...imagesIn(result, place),
  };
}

function imagesIn(parts: readonly Part[], place: string): Pick<ChatEntry, "images"> {
  const images = parts.flatMap(({ inlineData }) => (inlineData?.mimeType.startsWith("image/") ? inlineData : []));
  return imagesAmong(
    images.map(({ data }) => ({ type: "image", data })),
    place,
  );
}
