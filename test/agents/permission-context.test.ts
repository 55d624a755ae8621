import { expect, test } from "bun:test";
import { appendFileSync } from "node:fs";
import * as claude from "../../src/agents/claude/hook.ts";
import { recordSteps as claudeSteps } from "../../src/agents/claude/hook-words.ts";
import * as codex from "../../src/agents/codex/hook.ts";
import { recordSteps as codexSteps } from "../../src/agents/codex/hook-words.ts";
import { parseHookEvent } from "../../src/agents/hook-event.ts";
import { searchSteps } from "../../src/agents/last-words.ts";
import { placeEdits } from "../../src/agents/placed-edit.ts";
import { addContext } from "../../src/listener/permission-context.ts";
import { localMachine } from "../../src/machine/local/index.ts";
import { Home } from "../support/home.ts";
import { InProcess } from "../support/in-process.ts";
import { TRUE } from "../support/system.ts";
import { until } from "../support/wait.ts";

const asking = (tool_name, tool_input, more = {}) => ({
  hook_event_name: "PermissionRequest",
  tool_name,
  tool_input,
  ...more,
});
const user = (promptId, content = "Go on", more = {}) => ({ type: "user", promptId, message: { content }, ...more });
const result = (promptId, tool_use_id) => user(promptId, [{ type: "tool_result", tool_use_id }]);
const says = (text, more = {}) => ({ type: "assistant", message: { content: [{ type: "text", text }] }, ...more });
const calls = (id, command) => ({
  type: "assistant",
  message: { content: [{ type: "tool_use", id, name: "Bash", input: { command } }] },
});
const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const [NOW, RM] = [user("now"), calls("rm", "rm -rf db/old")];

test.each([
  ["the whole message", [NOW, says("Looked.\r\n\r\nNo undo."), RM], { words: "Looked.\n\nNo undo." }],
  ["a long one's end", [NOW, says(`${"a".repeat(50_000)}z`), RM], { words: `…${"a".repeat(3998)}z` }],
  ["words before other calls", [NOW, says("First"), calls("ls", "ls"), result("now", "ls"), RM], { words: "First" }],
  [
    "words before a skill",
    [NOW, says("First"), user("now", "Be tidy", { sourceToolUseID: "s" }), RM],
    { words: "First" },
  ],
  ["its own of parallel calls", [NOW, says("A"), calls("a", "ls"), says("B"), RM, says("C")], { words: "B" }],
  ["no earlier turn's words", [user("old"), says("Safe"), NOW, RM], {}],
  ["no subagent's words", [NOW, says("Safe", { isSidechain: true }), RM], {}],
  ["no earlier turn's same call", [user("old"), says("Safe"), RM], "unwritten"],
  ["no finished same call", [NOW, says("Safe"), RM, result("now", "rm")], "unwritten"],
  ["more where the turn's start is not read", [RM], "cut"],
])("the search for Claude's words gives %s", (_, records, found) => {
  const event = parseHookEvent(asking("Bash", { command: "rm -rf db/old" }, { prompt_id: "now" }));
  expect(searchSteps(records.flatMap((record) => claudeSteps(record, event)))).toEqual(found);
});

test("Codex's words are those of the turn that asks", () => {
  const event = parseHookEvent(asking("Bash", { command: "ls" }, { turn_id: "now" }));
  const found = (...payloads) => searchSteps(payloads.flatMap((payload) => codexSteps({ payload }, event)));
  const starts = (turn_id) => ({ type: "task_started", turn_id });
  const item = { type: "AgentMessage", content: [{ type: "Text", text: "No undo." }] };
  const speaks = (turn_id) => ({ type: "item_completed", turn_id, item });
  const call = { type: "custom_tool_call", call_id: "c" };
  expect(found(starts("now"), speaks("now"), call)).toEqual({ words: "No undo." });
  expect(found(starts("old"), speaks("old"), starts("now"), call)).toEqual({});
  expect(found(starts("old"), speaks("old"), call)).toBe("unwritten");
});

test("a permission shows at once with its folder, and gains words that are written later", async () => {
  await using home = await InProcess.start();
  home.write("one.jsonl", lines(user("old"), says("Safe.")));
  const transcript_path = home.at("one.jsonl");
  const input = { command: "rm -rf db/old", description: "Remove the dumps" };
  const event = asking("Bash", input, { cwd: home.at("shop"), transcript_path, prompt_id: "now" });
  const decided = home.hook("PermissionRequest", event);
  const { pending } = home.services;
  const { id, payload } = await until(() => pending.open()[0]);
  expect(payload).toMatchObject({ folder: "~/shop", description: "Remove the dumps", input: undefined });
  appendFileSync(transcript_path, lines(NOW, says("No undo."), { filler: "x".repeat(200_000) }, RM));
  expect(await until(() => pending.get(id).payload.said)).toBe("No undo.");
  const ofSubagent = { ...event, session_id: "one", agent_id: "sub" };
  expect(await claude.lastWords(home.machine, ofSubagent, AbortSignal.timeout(1000))).toBeUndefined();
  pending.answer(id, null);
  await decided;
});

test.each([
  ["rpc", ["words", "edits"]],
  ["sandbox", []],
])("a permission from the %s mailbox has this read for it: %j", (mailbox, wanted) => {
  const read = [];
  const hooks = { lastWords: async () => void read.push("words"), rewrites: () => void read.push("edits") };
  const item = { kind: "permission", request: { mailbox }, payload: { edits: [], folder: "/" } };
  addContext({ roundTripMs: 0 }, undefined, { item, hooks, event: {}, cwd: "/" });
  expect(read).toEqual(wanted);
});

test.each([
  ['text(await tools.apply_patch("…"));', "~", true],
  ['text(await tools.exec_command({ cmd: "cd sub && apply_patch …" }));', undefined, undefined],
])("a Codex patch from the script %s has the folder %s", async (input, folder, numbered) => {
  await using home = await InProcess.start();
  for (const name of ["a", "b"]) home.write(name, "x\n");
  home.write("one.jsonl", lines({ payload: { type: "custom_tool_call", call_id: "c", name: "exec", input } }));
  const updates = ["a", home.at("b")].map((path) => `*** Update File: ${path}\n@@\n-x\n+y\n`);
  const command = `*** Begin Patch\n${updates.join("")}*** End Patch`;
  const event = asking("apply_patch", { command }, { cwd: home.path, transcript_path: home.at("one.jsonl") });
  const decided = home.hook("PermissionRequest", event, { agent: "codex", approvals: true });
  const { pending } = home.services;
  const { id, payload } = await until(() => pending.open().find(({ payload }) => payload.edits[1].numbered));
  expect([payload.folder, payload.edits[0].numbered]).toEqual([folder, numbered]);
  pending.answer(id, null);
  await decided;
});

async function placed(file, hooks, tool, input) {
  await using home = new Home();
  if (file !== undefined) await Bun.write(home.at("a"), file);
  const machine = localMachine({ env: home.env, listener: "test", executable: TRUE, warn() {} });
  const event = asking(tool, input);
  const asked = { cwd: home.at(""), edits: hooks.read(event).permission.edits, rewrites: hooks.rewrites(event) };
  const [{ path: _, ...edit }] = await placeEdits(machine, asked, AbortSignal.timeout(5000));
  return edit;
}
const FILE = Array.from({ length: 30 }, (_, at) => `line ${at + 1};\n`).join("");
const AT_20 =
  "@@ -17,7 +17,7 @@\n line 17;\n line 18;\n line 19;\n-line 20;\n+line $&;\n line 21;\n line 22;\n line 23;\n";
const edited = (file, old_string, new_string, more = {}) =>
  placed(file, claude, "Edit", { file_path: "a", old_string, new_string, ...more });
const written = (file, content) => placed(file, claude, "Write", { file_path: "a", content });
const patched = (file, body) =>
  placed(file, codex, "apply_patch", { command: `*** Begin Patch\n*** Update File: a\n${body}\n*** End Patch` });

test("an edit has its file's line numbers, and the lines around it", async () => {
  const found = { hunks: AT_20, numbered: true };
  expect(await edited(FILE, "20", "$&")).toEqual(found);
  expect(await edited(FILE.replaceAll("\n", "\r\n"), "19;\nline 20", "19;\nline $&")).toEqual(found);
  expect(await written(FILE, FILE.split("20").join("$&"))).toEqual(found);
  const edits = [
    { old_string: "20", new_string: "twenty" },
    { old_string: "twenty", new_string: "$&" },
  ];
  expect(await placed(FILE, claude, "MultiEdit", { file_path: "a", edits })).toEqual(found);
  expect(await patched(FILE, "@@\n-line 20;\n+line $&;")).toEqual(found);
  expect((await edited(FILE, "0;", "!", { replace_all: true })).hunks.match(/^@@.*/gm)).toEqual([
    "@@ -7,7 +7,7 @@",
    "@@ -17,7 +17,7 @@",
    "@@ -27,4 +27,4 @@",
  ]);
  expect((await edited("a\nb\nc\n", "b", "")).hunks).toBe("@@ -1,3 +1,2 @@\n a\n-b\n c\n");
  expect((await patched("x\n  def b\nx\n", "@@ def b\n-x\n+y")).hunks).toBe("@@ -1,3 +1,3 @@\n x\n   def b\n-x\n+y\n");
});

test("an edit whose place is not known has no numbers, and a whole file says what it replaces", async () => {
  const unplaced = { hunks: "@@ -1,1 +1,1 @@\n-x\n+y\n" };
  const unknown = { ...unplaced, note: "its place in the file is not known" };
  expect(await edited("a\n", "x", "y")).toEqual(unknown);
  expect(await edited("x\nx\n", "x", "y")).toEqual(unknown);
  expect(await patched("  x\n", "@@\n-x\n+y")).toEqual(unknown);
  expect(await edited(undefined, "x", "y")).toEqual({ ...unplaced, note: "no such file" });
  for (const file of [`x${"\n".repeat(3_000_000)}`, `x${"a".repeat(5000)}`, Buffer.from([0x78, 0xff])])
    expect(await edited(file, "x", "y")).toEqual(unplaced);
  const whole = { hunks: "@@ -0,0 +1,1 @@\n+y\n", numbered: true };
  expect(await written(undefined, "y\n")).toEqual({ ...whole, note: "new file" });
  expect(await written("x\n".repeat(100_000), "y\n")).toEqual({ ...whole, note: "replaces the whole file" });
  expect(await written(Buffer.from([0xff]), "y\n")).toEqual({ ...whole, note: "replaces any file of this name" });
});
