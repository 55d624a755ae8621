import * as v from "valibot";
import { newFile } from "../blocks.ts";
import { describeImage } from "../images.ts";
import type { ChatEntry, FileEdit } from "../model.ts";

const text = v.optional(v.string());
const flag = v.fallback(v.boolean(), false);
const json = v.pipe(v.string(), v.parseJson());

const Info = v.pipe(
  json,
  v.object({
    role: v.string(),
    /** True for the reply that is a compaction's summary. */
    summary: flag,
    /** The query sets this on the reply that holds a command which the person ran with `!`. */
    byPerson: v.fallback(v.number(), 0),
    error: v.optional(v.object({ name: v.string(), data: v.optional(v.object({ message: text })) })),
  }),
);

/** The query cuts a file's address short, and gives its whole length. */
const Attached = v.object({ mime: v.string(), url: v.string(), length: v.number() });
type Attached = v.InferOutput<typeof Attached>;

const ToolState = v.object({
  status: v.string(),
  input: v.optional(v.record(v.string(), v.unknown()), {}),
  output: text,
  error: text,
  attachments: v.fallback(v.array(Attached), []),
  metadata: v.fallback(
    v.object({
      exit: v.nullish(v.number()),
      output: text,
      diff: text,
      exists: v.optional(v.boolean()),
      answers: v.optional(v.unknown()),
    }),
    {},
  ),
});
type ToolState = v.InferOutput<typeof ToolState>;

const Part = v.pipe(
  json,
  v.variant("type", [
    v.object({ type: v.picklist(["text", "reasoning"]), text: v.string(), synthetic: flag, ignored: flag }),
    v.object({ type: v.literal("tool"), tool: v.string(), state: ToolState }),
    v.object({ type: v.literal("file"), ...Attached.entries }),
    v.object({ type: v.literal("compaction") }),
  ]),
);

/** The input fields that best describe a tool call, in order of preference. */
const GISTS = ["command", "filePath", "pattern", "url", "query", "description", "name"];

/** Only the words of its error tell that the person or a rule refused a call. */
const DENIAL = /^The user (rejected permission|has specified a rule|dismissed this question)/;

const Answered = v.object({
  input: v.object({ questions: v.array(v.object({ question: v.string() })) }),
  metadata: v.object({ answers: v.array(v.array(v.string())) }),
});

export interface MessageContents {
  /** Whether the agent wrote the message. */
  reply: boolean;
  entries: ChatEntry[];
}

/** A message or part that is damaged, or of an unknown type, gives no entries. */
export function readMessage(id: string, data: string, parts: readonly { id: string; data: string }[]): MessageContents {
  const message = v.safeParse(Info, data);
  if (!message.success) return { reply: false, entries: [] };
  const { role, summary, byPerson, error } = message.output;
  const entries = summary ? [] : parts.flatMap((part) => partEntry(part.id, part.data, role) ?? []);
  if (byPerson) for (const entry of entries) entry.byPerson = true;
  const note = error?.name === "MessageAbortedError" ? "Interrupted" : (error?.data?.message ?? error?.name);
  if (note) entries.push({ id, kind: "note", text: note });
  return { reply: role === "assistant", entries };
}

function partEntry(id: string, data: string, role: string): ChatEntry | undefined {
  const read = v.safeParse(Part, data);
  if (!read.success) return undefined;
  const part = read.output;
  if (part.type === "compaction") return { id, kind: "note", text: "Conversation compacted" };
  if (part.type === "tool")
    return { id, kind: "tool", tool: part.tool, ...toolFields(part.state), ...imagesOf(id, part.state.attachments) };
  if (part.type === "file") {
    const { images } = imagesOf(id, [part]);
    return images && { id, kind: "images", images, byPerson: role === "user" };
  }
  if (part.synthetic || part.ignored || part.text.trim() === "") return undefined;
  return { id, kind: part.type === "reasoning" ? "thinking" : role === "user" ? "prompt" : "answer", text: part.text };
}

/** An image's id is its part's id, and its index among that part's files. */
function imagesOf(part: string, files: readonly Attached[]): Pick<ChatEntry, "images"> {
  const images = files.flatMap(({ mime, url, length }, at) =>
    mime.startsWith("image/") && url.startsWith("data:") ? describeImage(`${part} ${at}`, url, length) : [],
  );
  return images.length > 0 ? { images } : {};
}

function toolFields(call: ToolState): Partial<ChatEntry> {
  const { status, input, metadata } = call;
  const gist = GISTS.map((name) => input[name]).find((value) => typeof value === "string");
  const asked = {
    text: gist?.split("\n", 1)[0],
    input: typeof input.command === "string" ? input.command : JSON.stringify(input, null, 2),
  };
  if (status === "error")
    return { ...asked, output: call.error, failed: true, ...(DENIAL.test(call.error ?? "") && { denied: true }) };
  if (status !== "completed") return { ...asked, output: metadata.output };
  // A command that was stopped has null for its exit code.
  return {
    ...asked,
    output: call.output,
    failed: metadata.exit !== undefined && metadata.exit !== 0,
    edits: toolEdits(call),
    ...(v.is(Answered, call) && { answers: answersOf(call) }),
  };
}

function answersOf({ input, metadata }: v.InferOutput<typeof Answered>): ChatEntry["answers"] {
  return input.questions.map(({ question }, at) => ({ question, answer: metadata.answers[at]?.join(", ") ?? "" }));
}

function toolEdits({ input: { filePath, content }, metadata: { diff, exists } }: ToolState): FileEdit[] | undefined {
  if (diff)
    return diff.split(/^Index: /m).flatMap((patch) => {
      const start = patch.search(/^@@ /m);
      return start < 0
        ? []
        : { path: patch.slice(0, patch.indexOf("\n")), hunks: patch.slice(start).replace(/\n+$/, "\n") };
    });
  // OpenCode keeps no diff of a file that it writes whole, so a diff can be made only if the file is new.
  if (exists !== false || typeof filePath !== "string" || typeof content !== "string" || !content) return undefined;
  return [newFile(filePath, content)];
}
