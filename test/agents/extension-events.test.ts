import { expect, test } from "bun:test";
import * as opencode from "../../src/agents/opencode/hook.ts";
import * as pi from "../../src/agents/pi/hook.ts";
import { extensionChange } from "../../src/setup/extension.ts";

const json = (hook_event_name: string, more = {}) => ({ hook_event_name, session_id: "s", cwd: "/p", ...more });
const asking = (tool_name: string, tool_input: object, more = {}) =>
  json("PermissionRequest", { tool_name, tool_input, tool_use_id: "per_1", ...more });

test("an event gives the state, the text and the conversation", () => {
  const event = json("StopFailure", { error: "No credit", transcript_path: "/t.jsonl" });
  const common = { session: "s", cwd: "/p", state: "failed", text: "No credit" };
  expect(pi.read(event)).toEqual({ ...common, conversation: "/t.jsonl" });
  expect(opencode.read(event)).toEqual({ ...common, conversation: "s" });
  expect(pi.read(json("constructor"))).toBeUndefined();
  expect(() => pi.read([])).toThrow("session_id");
});

test("a command that asks for a folder shows both, and a patch shows all that it holds", () => {
  const outside = opencode.read(asking("external_directory", { command: "ls /etc", patterns: ["/etc/*"] }));
  expect(outside.permission).toMatchObject({ command: "ls /etc", summary: "external_directory /etc/*", always: [] });
  const patch = { filepath: "a", diff: "--- a\n@@ -1 +1 @@\n-a\n+b\n", files: [{ movePath: "elsewhere" }] };
  const { edits, input } = opencode.read(asking("edit", patch)).permission;
  expect([edits, JSON.parse(input)]).toEqual([undefined, patch]);
});

test("a permission that was cut shows no part as if it were the whole", () => {
  const { permission } = opencode.read(asking("bash", { command: "echo" }, { ovvi_cut: true }));
  expect(permission).toEqual({ tool: "bash", summary: "echo", tooLarge: true });
});

test.each([
  ["bash", { behavior: "allow" }, { verb: "reply", body: { reply: "once" } }],
  ["bash", { behavior: "allow", always: 0 }, { verb: "reply", body: { reply: "always" } }],
  ["bash", { behavior: "deny", message: "No" }, { verb: "reply", body: { reply: "reject", message: "No" } }],
  ["question", { behavior: "deny", message: "" }, { verb: "reject" }],
  ["question", { behavior: "deny", message: "Neither" }, { verb: "reply", body: { answers: [["Neither"]] } }],
])("for %s, %j tells OpenCode %j", (tool, decision, told) => {
  const event = asking(tool, { questions: [{ question: "Which?", options: [] }] });
  expect(JSON.parse(opencode.decision(event, decision))).toEqual(told);
});

test("a script of the person's with the extension's name is neither overwritten nor removed", () => {
  const { apply, remove } = extensionChange("/ovvi.js", "pi", "");
  expect(() => apply("// mine\n")).toThrow("ovvi did not write it");
  expect([remove("// mine\n"), remove(apply(undefined))]).toEqual(["// mine\n", undefined]);
});
