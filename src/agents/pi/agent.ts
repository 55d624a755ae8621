import { posix } from "node:path";
import * as v from "valibot";
import { gather } from "../../machine/files.ts";
import { runOn } from "../../machine/run.ts";
import { OvviError } from "../../protocol/errors.ts";
import { cacheFolder } from "../../protocol/paths.ts";
import type { Agent } from "../agent.ts";
import { Content, callEntry, editFromHunks, type Hunk, Input, joinedText, spokenEntries } from "../blocks.ts";
import { imagesAmong } from "../images.ts";
import { ruledBox } from "../input-box.ts";
import { isTranscriptPath, lastRecordsWith, linesTranscript, type Reading } from "../lines.ts";
import type { ChatEntry } from "../model.ts";

const LOOKUP_MS = 10_000;
const MAX_PATH = 4096;
/** pi does not record which session `/new`, `/fork` or `/resume` has switched to, so this extension does. */
const EXTENSION = `import { rmSync, writeFileSync } from "node:fs";
export default function (pi) {
  const pointer = process.env.OVVI_PI_POINTER;
  if (!pointer) return;
  pi.on("session_start", (_, context) => writeFileSync(pointer, context.sessionManager.getSessionFile() ?? ""));
  pi.on("session_shutdown", ({ reason }) => void (reason === "quit" && rmSync(pointer, { force: true })));
}
`;
const PREPARE = `umask 077; own=${piFolder("~")}; mkdir -p "$own" && cat > "$own/$$" && mv "$own/$$" "$own/ovvi.js" &&
printf '%s\\0' "$HOME" "$(pwd -P)" "$PI_CODING_AGENT_DIR" "$PI_CODING_AGENT_SESSION_DIR"`;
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

export const pi: Agent = {
  name: "pi",
  stopKeys: ["esc"],
  /** The session's file goes where pi would put it, so that `pi --resume` lists it. */
  async launch(machine, cwd) {
    const run = { argv: ["sh", "-c", PREPARE], cwd, stdin: Buffer.from(EXTENSION), limit: 64 * 1024 };
    const { code, stdout, stderr } = await runOn(machine, run, AbortSignal.timeout(LOOKUP_MS));
    if (code !== 0)
      throw new OvviError("failed", `pi cannot be started on ${machine.name}: ${stderr.trim() || "no answer"}`);
    const [home = "", real = "", own, sessions] = stdout.toString().split("\0");
    const folder = sessions || `${own || "~/.pi/agent"}/sessions/--${real.slice(1).replace(/[/\\:]/g, "-")}--`;
    const name = `${new Date().toISOString().replace(/[:.]/g, "-")}_${crypto.randomUUID()}.jsonl`;
    const pin = posix.resolve(
      real,
      folder.replace(/^~(?=\/|$)/, () => home),
      name,
    );
    const args = ["--session", pin, "--extension", `${piFolder(home)}/ovvi.js`];
    return { args, env: { OVVI_PI_POINTER: pointerOf(home, pin) }, pin };
  },
  async discover(machine, _, pin) {
    if (!pin) return undefined;
    const pointer = machine.files.read({ path: pointerOf("~", pin), limit: MAX_PATH }, AbortSignal.timeout(LOOKUP_MS));
    return (await gather(pointer, MAX_PATH).then(String, () => "")) || pin;
  },
  transcript: (machine, conversation) =>
    linesTranscript(
      machine,
      async () => (isTranscriptPath(conversation) ? conversation : undefined),
      read,
      async (path, signal) => {
        const name = (await lastRecordsWith(machine, path, '{"type":"session_info"', signal)).at(-1)?.name;
        return typeof name === "string" ? name : undefined;
      },
    ),
  /** A picker replaces the editor between the last two rules. It starts with a blank line, or names a cancel key. */
  asks(screen) {
    const box = screen.split(/^─{10,}.*$/m).at(-2) ?? "";
    return /^\n *\n\s*\S|^ *[→›] |\besc\S* (to )?cancel\b/i.test(box);
  },
  /** During a turn, the rule above pi's editor has a spinner. */
  works: (screen) => /^─+ [\u2800-\u28ff] .* ─+$/m.test(screen),
  typed: ruledBox,
  openEnding: /(\\|@\S*)$/,
};

/** Returns the folder that holds the extension, and a pointer file for each pi that runs with it. */
function piFolder(home: string): string {
  return `${cacheFolder(home)}/pi`;
}

function pointerOf(home: string, pin: string): string {
  return `${piFolder(home)}/${posix.basename(pin, ".jsonl")}`;
}

/** A record of an unknown type gives no entries, but is still a node of the tree. */
function read(record: unknown, place: string): Reading {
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
