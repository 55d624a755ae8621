import { expect, test } from "bun:test";
import * as claude from "../../src/agents/claude/hook.ts";
import * as codex from "../../src/agents/codex/hook.ts";
import { chooseTerminal } from "../../src/agents/codex/local/terminal.ts";
import { currentOf, progressAfter } from "../../src/agents/progress.ts";
import { briefEvent, permissionJson } from "../../src/client/hook-input.ts";
import { askFields } from "../../src/client/hook-line.ts";
import { LOG_BYTES, logName, MAX_LOG_BYTES } from "../../src/protocol/agent-log.ts";
import { MAX_INPUT_BYTES } from "../../src/protocol/limits.ts";

const sent = (hook_event_name, fields = {}) => ({ hook_event_name, session_id: "s", cwd: "/shop", ...fields });
const asking = (tool_name, tool_input, more = {}) =>
  JSON.parse(permissionJson(sent("PermissionRequest", { tool_name, tool_input, ...more })));
const decided = (hooks, json, decision) => JSON.parse(hooks.decision(json, decision)).hookSpecificOutput.decision;

/** Each step is a hook's event, or another kind of line. A line's id is its position. */
function progressOf(...steps) {
  const lines = steps.map((step, at) => ({
    time: at,
    ...(step.hook_event_name
      ? { ...askFields(`${at}`, step), program: "claude", event: briefEvent(step) }
      : { id: `${at}`, ...step }),
  }));
  return lines.reduce(
    (before, line) => progressAfter(before, line, logName("claude", "s"), new Map([["claude", claude]])),
    undefined,
  );
}
const after = (...steps) => currentOf(progressOf(...steps))[0];
const stop = (...types) => sent("Stop", { background_tasks: types.map((type) => ({ type, status: "running" })) });
const notice = (notification_type) => sent("Notification", { notification_type });
const MAKE = { tool_name: "Bash", tool_input: { command: "make" } };
const [ASKS, RAN] = [sent("PermissionRequest", MAKE), sent("PostToolUse", MAKE)];
const polled = (state, last) => ({ polled: { state, after: `${last}` } });

test.each([
  ["an idle reminder", "done", [sent("Stop"), notice("idle_prompt")]],
  ["a stop with a dev server", "done", [stop("shell", "monitor", "something new")]],
  ["a stop with a subagent that will wake it", "working", [stop("shell", "subagent")]],
  ["that subagent has gone without waking it", "done", [stop("subagent"), polled("idle", 0)]],
  [
    "a stop with a task that ended",
    "done",
    [sent("Stop", { background_tasks: [{ type: "subagent", status: "completed" }] })],
  ],
  ["a failure", "failed", [sent("StopFailure", { error: "rate_limit" })]],
  ["a compaction", "working", [sent("UserPromptSubmit"), sent("SessionStart", { source: "compact" })]],
  ["a subagent's tool", "needs_you", [sent("Notification"), sent("PostToolUse", { agent_id: "a", tool_name: "Read" })]],
  ["a stop while a subagent asks", "needs_you", [asking("Bash", {}, { agent_id: "a" }), stop("subagent")]],
  ["the same call has run for a subagent", "needs_you", [ASKS, { ...RAN, agent_id: "a" }]],
  ["another tool has ended behind an MCP server's dialog", "needs_you", [notice("elicitation_dialog"), RAN]],
  ["a permission has come and gone behind that dialog", "needs_you", [notice("elicitation_dialog"), ASKS, RAN]],
  [
    "that dialog's answer",
    "working",
    [sent("UserPromptSubmit"), notice("elicitation_dialog"), notice("elicitation_response")],
  ],
  ["an Escape that a poll found", "idle", [sent("UserPromptSubmit"), polled("idle", 0)]],
  ["a poll that a newer event overtook", "needs_you", [sent("UserPromptSubmit"), ASKS, polled("idle", 0)]],
  ["another session's line", "done", [sent("Stop"), sent("UserPromptSubmit", { session_id: "other" })]],
  ["fields of the wrong type", "done", [sent("Stop", { last_assistant_message: 1, background_tasks: {} })]],
])("after %s, Claude's state is %s", (_, state, steps) => {
  expect(after(...steps).state).toBe(state);
});

test("a finished turn counts its background tasks, and keeps its message", () => {
  const turn = after({ ...stop("shell"), last_assistant_message: "Serving." });
  expect(turn).toMatchObject({ state: "done", text: "Serving.", background: 1, paused: false });
});

test.each([
  ["the first is allowed in a window", [{ settles: ["0"], allowed: true }, RAN], ["1"]],
  ["the second is allowed in a window", [{ settles: ["1"], allowed: true }, RAN], ["0"]],
  ["the first is denied, and the second allowed in the terminal", [{ settles: ["0"], allowed: false }, RAN], []],
  ["the first is allowed in the terminal", [RAN], ["1"]],
])("when the same command waits twice and %s, only that one ends", (_, steps, open) => {
  const waiting = currentOf(progressOf(ASKS, ASKS, ...steps)).filter(({ state }) => state === "needs_you");
  expect(waiting.map(({ id }) => id)).toEqual(open);
});

test("a permission ends with its own call's result, and with no other's", () => {
  const questions = [{ question: "Which?", options: [] }];
  const ask = asking("AskUserQuestion", { questions }, { agent_id: "a" });
  const ran = (tool_input) => sent("PostToolUse", { tool_name: "AskUserQuestion", tool_input, agent_id: "a" });
  expect(after(ask, ran({ questions: [] })).state).toBe("needs_you");
  expect(after(ask, ran({ questions, answers: { "Which?": "This" } })).state).toBe("working");
});

test("a permission leaves out nothing that it asks for", () => {
  const shown = (...args) => claude.read(asking(...args)).permission;
  const command = `echo ${"x".repeat(100_000)}; rm -r ~`;
  expect(shown("Bash", { command, dangerouslyDisableSandbox: true })).toMatchObject({
    command,
    input: expect.stringContaining("dangerouslyDisableSandbox"),
  });
  expect(shown("Edit", { file_path: "/a", old_string: "a\nb", new_string: "a\nc", replace_all: true })).toMatchObject({
    edits: [{ path: "/a", hunks: "@@ -1,2 +1,2 @@\n a\n-b\n+c\n" }],
    input: expect.stringContaining("replace_all"),
  });
  expect(JSON.parse(shown("mcp__db__run", { command: "drop", table: "t" }).input)).toEqual({
    command: "drop",
    table: "t",
  });
  expect(shown("Bash", { command: command.repeat(10) })).toEqual({
    tool: "Bash",
    summary: expect.any(String),
    tooLarge: true,
  });
});

test("an event of any shape fits in a log, and a permission in an item", () => {
  const deep = JSON.parse(`${"[".repeat(3000)}${"]".repeat(3000)}`);
  const wide = Array(50).fill(Array(50).fill("\0".repeat(5000)));
  const long = Object.fromEntries(wide.map(([text], at) => [at, text]));
  for (const name of ["PostToolUse", "PermissionRequest"]) {
    const event = {
      long,
      ...sent(name, { tool_name: "T", tool_input: { wide, deep }, tool_response: wide, deep, wide }),
    };
    expect(Buffer.byteLength(JSON.stringify(briefEvent(event)))).toBeLessThan(MAX_LOG_BYTES - LOG_BYTES);
    expect(Buffer.byteLength(permissionJson(event))).toBeLessThan(MAX_INPUT_BYTES);
    expect(claude.read(briefEvent(event)).session).toBe("s");
  }
});

test("a transcript is where the hook says, if that is the session's own", () => {
  const conversation = (transcript_path) => claude.read(sent("Stop", { transcript_path })).conversation;
  expect(["/work/config/projects/shop/s.jsonl", "/etc/passwd", "s.jsonl"].map(conversation)).toEqual([
    "/work/config/projects/shop/s.jsonl",
    "s",
    "s",
  ]);
});

test("Claude's suggestions are offered in words, or not at all", () => {
  const rules = [{ toolName: "Bash", ruleContent: "npm test *" }];
  const rule = { type: "addRules", behavior: "allow", rules, destination: "localSettings" };
  const json = (...permission_suggestions) => asking("Bash", { command: "npm test" }, { permission_suggestions });
  const both = json(rule, { type: "setMode", mode: "acceptEdits", destination: "session" });
  expect(claude.read(both).permission.always).toEqual([
    { label: "Allow commands that start with “npm test” in this project, for you alone" },
    { label: "Accept all file edits for this session" },
  ]);
  expect(claude.read(json(rule, { type: "new" })).permission.always).toBeUndefined();
  expect(decided(claude, json(rule), { behavior: "allow" })).toEqual({ behavior: "allow" });
  expect(decided(claude, both, { behavior: "allow", always: 0 }).updatedPermissions).toEqual([rule]);
});

test("Codex's patch is a diff, unless that would hide a part of it", () => {
  const shown = (body) =>
    codex.read(asking("apply_patch", { command: `*** Begin Patch\n${body}\n*** End Patch` })).permission;
  expect(shown("*** Update File: a\n@@\n-x\n+y").edits).toEqual([{ path: "a", hunks: "@@ -1,1 +1,1 @@\n-x\n+y\n" }]);
  for (const hidden of ["*** Delete File: b", " *** Delete File: b", "*** Move to: b"])
    expect(shown(`*** Add File: a\n+x\n${hidden}`).command).toContain(hidden);
});

const threadAt = (seconds) => (seconds * 1000).toString(16).padStart(12, "0");
const terminal = (pid, started, typed = 0, folder = "/shop") => ({
  pid,
  folder,
  started: started * 1000,
  typed: typed * 1000,
});

test.each([
  ["the only one in its folder", [terminal(1, 0, 0, "/other"), terminal(2, 0)], 2],
  ["none, if the only one is in another folder", [terminal(1, 99, 200, "/other")], undefined],
  ["the one that started just before it", [terminal(1, 0, 199), terminal(2, 99, 200)], 2],
  ["the one that was typed in", [terminal(1, 0, 200), terminal(2, 50)], 1],
  ["none, if two started together and were typed in", [terminal(1, 98, 200), terminal(2, 99, 200)], undefined],
  ["none, if the signs disagree", [terminal(1, 0, 200), terminal(2, 99)], undefined],
])("a Codex thread's terminal is %s", (_, terminals, pid) => {
  const thread = { id: threadAt(100), cwd: "/shop", prompted: true };
  expect(chooseTerminal(thread, terminals, [threadAt(1), thread.id], 200_000)?.pid).toBe(pid);
});
