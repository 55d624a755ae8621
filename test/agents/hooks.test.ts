import { expect, test } from "bun:test";
import * as claude from "../../src/agents/claude/hook.ts";
import * as codex from "../../src/agents/codex/hook.ts";
import { nextState } from "../../src/agents/next-state.ts";
import { chooseTerminal } from "../../src/client/codex-terminal.ts";
import { eventJson } from "../../src/client/hook-input.ts";
import { MAX_INPUT_BYTES } from "../../src/protocol/limits.ts";

const sent = (hook_event_name, fields = {}) => eventJson({ hook_event_name, session_id: "s", cwd: "/shop", ...fields });
const asking = (tool_name, tool_input, more = {}) => sent("PermissionRequest", { tool_name, tool_input, ...more });
const decided = (hooks, json, decision) => JSON.parse(hooks.decision(json, decision)).hookSpecificOutput.decision;
const after = (...events) => events.reduce((entry, json) => nextState(entry, claude.read(json), 0), undefined);
const RUNNING = { background_tasks: [{ status: "running", description: "build" }] };

test.each([
  ["an idle reminder", "done", [sent("Stop"), sent("Notification", { notification_type: "idle_prompt" })]],
  ["a stop with a running task", "working", [sent("Stop", RUNNING)]],
  ["a stop with a task that ended", "done", [sent("Stop", { background_tasks: [{ status: "completed" }] })]],
  ["a failure", "failed", [sent("StopFailure", { error: "rate_limit" })]],
  ["a compaction", "working", [sent("UserPromptSubmit"), sent("SessionStart", { source: "compact" })]],
  ["a subagent's tool", "needs_you", [sent("Notification"), sent("PostToolUse", { agent_id: "a", tool_name: "Read" })]],
  ["a stop while a subagent asks", "needs_you", [asking("Bash", {}, { agent_id: "a" }), sent("Stop", RUNNING)]],
  ["fields of the wrong type", "done", [sent("Stop", { last_assistant_message: 1, background_tasks: {} })]],
])("after %s, Claude's state is %s", (_, state, events) => {
  expect(after(...events).state).toBe(state);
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

test("an event of any shape fits in a request", () => {
  const deep = JSON.parse(`${"[".repeat(3000)}${"]".repeat(3000)}`);
  const wide = Array(50).fill(Array(50).fill("\0".repeat(5000)));
  for (const name of ["PostToolUse", "PermissionRequest"]) {
    const json = sent(name, { tool_name: "T", tool_input: { wide, deep }, tool_response: wide, deep, wide });
    expect(Buffer.byteLength(json)).toBeLessThan(MAX_INPUT_BYTES);
    expect(claude.read(json).session).toBe("s");
  }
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
