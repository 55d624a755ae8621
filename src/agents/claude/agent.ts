import * as v from "valibot";
import type { Machine } from "../../machine/machine.ts";
import { runOn } from "../../machine/run.ts";
import type { Agent } from "../agent.ts";
import { type Block, Content, callEntry, editOf, Input, newFile, spokenEntries, textOf } from "../blocks.ts";
import { linesTranscript } from "../lines.ts";
import type { ChatEntry, FileEdit } from "../model.ts";

const LOOKUP_MS = 10_000;
/** What the harness writes in the user's name. A prompt may well begin with any other tag. */
const TAGGED =
  /^\s*<(system-reminder|task-notification|user-prompt-submit-hook|(local-command|command|bash|ide)[-_][\w-]+)>/;
const PROMPT_BOX = /^─{10,}.*\n[❯!>]/m;
const DIALOG = /\b(esc|enter) to (cancel|close|confirm|continue|exit|go back)\b|^ +❯ \d+\. /im;

const Id = v.pipe(v.string(), v.uuid());
const flag = v.optional(v.boolean());
const Line = v.object({
  type: v.string(),
  subtype: v.optional(v.string()),
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  message: v.optional(v.object({ content: Content }), { content: [] }),
  toolUseResult: v.optional(v.unknown()),
  attachment: v.optional(v.unknown()),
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
const Running = v.pipe(v.string(), v.parseJson(), v.object({ sessionId: Id, kind: v.literal("interactive") }));

export const claude: Agent = {
  name: "claude",
  stopKeys: ["esc"],
  async launch() {
    const pin = crypto.randomUUID();
    return { args: ["--session-id", pin], pin };
  },
  /** Each process keeps its conversation in a file, which follows `/clear` and `/resume`. */
  async discover(machine, { processes }, pin) {
    const script = 'for pid; do cat "$folder/sessions/$pid.json" && echo; done';
    const files = await inFolders(machine, script, ...processes.map(({ pid }) => String(pid)));
    return files.map((file) => v.safeParse(Running, file)).find((read) => read.success)?.output.sessionId ?? pin;
  },
  transcript: (machine, conversation) =>
    linesTranscript(
      machine,
      async () => {
        const script = 'for file in "$folder"/projects/*/"$1.jsonl"; do [ -f "$file" ] && printf "%s\\n" "$file"; done';
        return v.is(Id, conversation) ? (await inFolders(machine, script, conversation))[0] : undefined;
      },
      // In the file's order: the results of parallel calls lie off the path that `parentUuid` gives.
      (record, place) => ({ entries: entriesOf(v.parse(Line, record), place) }),
    ),
  asks: (screen) => !PROMPT_BOX.test(screen) && DIALOG.test(screen),
};

/** The lines that a script prints for each `$folder` that Claude Code may use. It takes one round trip. */
async function inFolders(machine: Machine, script: string, ...args: string[]): Promise<string[]> {
  const argv = ["sh", "-c", `for folder in \${CLAUDE_CONFIG_DIR:+"$CLAUDE_CONFIG_DIR"} ~/.claude; do ${script}; done`];
  const run = { argv: [...argv, "sh", ...args], limit: 256 * 1024 };
  const { stdout } = await runOn(machine, run, AbortSignal.timeout(LOOKUP_MS));
  return stdout.toString().split("\n").filter(Boolean);
}

function entriesOf(line: v.InferOutput<typeof Line>, id: string): ChatEntry[] {
  const { type, message, attachment } = line;
  if (line.isSidechain || line.isMeta || line.isCompactSummary) return [];
  if (line.subtype === "compact_boundary") return [{ id, kind: "note", text: "Conversation compacted" }];
  if (line.isApiErrorMessage) return [{ id, kind: "note", text: textOf(message.content) }];
  if (v.is(Queued, attachment)) return promptEntries(v.parse(Queued, attachment).prompt, id);
  if (type === "assistant")
    return message.content.flatMap((block, at) =>
      v.is(Call, block) ? callEntry(block.id, block.name, block.input) : spokenEntries(block, `${id}.${at}`),
    );
  if (type !== "user") return [];
  const results = message.content
    .filter((block) => block.type === "tool_result")
    .map((block): ChatEntry => {
      const { tool_use_id, content, is_error: failed = false } = v.parse(Result, block);
      return { id: tool_use_id, kind: "tool", output: textOf(content), failed, ...editsOf(line.toolUseResult) };
    });
  return [...results, ...promptEntries(message.content, id)];
}

function promptEntries(blocks: readonly Block[], id: string): ChatEntry[] {
  const text = textOf(blocks.filter((block) => !TAGGED.test(block.text ?? "")));
  if (text.startsWith("[Request interrupted by user")) return [{ id, kind: "note", text: "Interrupted" }];
  return text.trim() ? [{ id, kind: "prompt", text }] : [];
}

function editsOf(result: unknown): { edits?: FileEdit[] } {
  if (v.is(Created, result)) return { edits: [newFile(result.filePath, result.content)] };
  return v.is(Patched, result) ? { edits: [editOf(result.filePath, result.structuredPatch)] } : {};
}
