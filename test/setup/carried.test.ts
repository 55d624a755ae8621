import { expect, test } from "bun:test";
import { cpSync, mkdirSync, renameSync, symlinkSync } from "node:fs";
import { changesFor, outdatedSetups, undoSetups } from "../../src/cli/agent-setups.ts";
import { AGENT_NAMES } from "../../src/protocol/agents.ts";
import { planSetup } from "../../src/setup/plan.ts";
import { hookCommand } from "../../src/setup/portable.ts";
import { writeEdits } from "../../src/setup/write.ts";
import { Home } from "../support/home.ts";
import released from "./released.json";

const SETTINGS = ".claude/settings.json";

async function setUp(home: Home, agents: readonly string[] = AGENT_NAMES) {
  for (const agent of agents)
    writeEdits(planSetup({ agent, changes: await changesFor(agent, { HOME: home.path }) }).edits, "apply");
}

const outdated = (home: Home) => Array.fromAsync(outdatedSetups({ HOME: home.path }));
const allText = (home: Home) =>
  [...new Bun.Glob("**").scanSync({ cwd: home.path, dot: true })].map((path) => home.read(path)).join("\n");
const stopHooks = (home: Home) =>
  JSON.parse(home.read(SETTINGS)).hooks.Stop.flatMap(({ hooks }) => hooks.map(({ command }) => command));

test("no file names its home, and a copy in another home counts as set up", async () => {
  await using first = new Home();
  await using second = new Home();
  await setUp(first);
  expect(allText(first)).not.toContain(first.path);
  cpSync(first.path, second.path, { recursive: true });
  for (const agent of AGENT_NAMES)
    expect(planSetup({ agent, changes: await changesFor(agent, { HOME: second.path }) }).edits).toEqual([]);
  expect(await undoSetups({ HOME: second.path })).toEqual({ agents: AGENT_NAMES, left: [] });
  expect(second.list(".")).toEqual([]);
});

test("what an earlier release wrote in another home is noticed and replaced", async () => {
  await using home = new Home();
  for (const [path, text] of Object.entries(released.after)) home.write(path, text);
  const agents = ["claude", "codex", "pi", "opencode"];
  expect(await outdated(home)).toEqual(agents);
  await setUp(home, agents);
  expect(allText(home)).not.toContain("/tmp/home");
  expect([await outdated(home), stopHooks(home)]).toEqual([[], ["say", hookCommand("claude")]]);
});

test("hooks of several homes become one, also where only the settings were carried", async () => {
  await using home = new Home();
  const theirs = ["say", "~/bin/ovvi hook claude", "log && /a/.cache/ovvi/bin/ovvi hook claude"];
  const ours = [
    "/Users/a/.cache/ovvi/bin/ovvi",
    "'/home/o'\\''b c/.cache/ovvi/bin/ovvi'",
    '"$HOME"/.cache/ovvi/bin/ovvi',
  ];
  const groups = ours.map((shim, at) => ({
    hooks: [`${shim} hook claude`, ...theirs.slice(at * 2, at * 2 + 2)].map((command) => ({
      type: "command",
      command,
    })),
  }));
  const sandbox = { filesystem: { allowWrite: ["/Users/a/.cache/ovvi/sandbox", "/data"] } };
  home.write(SETTINGS, JSON.stringify({ hooks: { Stop: groups }, sandbox }));
  expect(await outdated(home)).toEqual(["claude"]);
  await setUp(home, ["claude"]);
  expect(stopHooks(home)).toEqual([hookCommand("claude"), ...theirs]);
  expect(JSON.parse(home.read(SETTINGS)).sandbox.filesystem.allowWrite).toEqual(["/data", "~/.cache/ovvi/sandbox"]);
});

test("a settings file of nothing but a comment keeps it", async () => {
  await using home = new Home();
  home.write(".gemini/settings.json", "// later");
  await setUp(home, ["gemini"]);
  expect(home.read(".gemini/settings.json")).toStartWith('// later\n{\n  "hooks"');
  await undoSetups({ HOME: home.path });
  expect(home.read(".gemini/settings.json")).toBe("// later");
});

const EMPTY_KEYS = {
  [SETTINGS]: '{"permissions":{"allow":[],"deny":[]},"hooks":{},"env":{"KEY":"s3cret"}}',
  ".claude.json": '{"mcpServers":{ }}',
  ".codex/hooks.json": '{\n\t"hooks": {"Stop": [\n\t],},\n}',
  ".codex/config.toml": '# mine\r\nmodel="x"\n[sandbox_workspace_write]\r\nwritable_roots = []',
  ".gemini/settings.json": '\uFEFF{\r\n  "mcpServers": {},\n  "key": "s3cret"}',
  ".copilot/mcp-config.json": '{"mcpServers":{"ovvi":{"command":"mine", "args":[ "a", "b" ],"env":{"KEY":"s3cret"}}}}',
  ".config/opencode/opencode.json": '// mine\n{\n\t"mcp": {}, "plugin": [], // later\n}\n',
};

test.each([
  ["empty keys and a layout of its own", EMPTY_KEYS],
  ["no bytes", Object.fromEntries(Object.keys(EMPTY_KEYS).map((path) => [path, ""]))],
])("a file with %s comes back byte for byte, and no secret is copied", async (_, files) => {
  await using home = new Home();
  for (const [path, text] of Object.entries(files)) home.write(path, text);
  const secrets = () => allText(home).split("s3cret").length;
  const before = secrets();
  await setUp(home);
  expect([secrets(), await outdated(home)]).toEqual([before, []]);
  const changes = await changesFor("codex", { HOME: home.path }, true);
  writeEdits(planSetup({ agent: "codex", changes }).edits, "apply");
  await undoSetups({ HOME: home.path });
  expect(Object.fromEntries(Object.keys(files).map((path) => [path, home.read(path)]))).toEqual(files);
});

test("the person's empty keys stay in a file that has been rewritten since setup", async () => {
  await using home = new Home();
  home.write(SETTINGS, EMPTY_KEYS[SETTINGS]);
  await setUp(home, ["claude"]);
  const rewritten = (text: string) => JSON.stringify({ ...JSON.parse(text), theme: "dark" }, null, 2);
  home.write(SETTINGS, rewritten(home.read(SETTINGS)));
  await undoSetups({ HOME: home.path });
  expect(home.read(SETTINGS)).toBe(rewritten(EMPTY_KEYS[SETTINGS]));
});

test("undoing keeps an empty file or folder that the person had, and a file that they have since made theirs", async () => {
  await using home = new Home();
  const theirs = { [SETTINGS]: "{}\n", ".codex/config.toml": "" };
  for (const [path, text] of Object.entries(theirs)) home.write(path, text);
  mkdirSync(home.at(".gemini"));
  await setUp(home);
  home.write(".claude.json", home.read(".claude.json").replace("{", '{"theme": "dark",'));
  renameSync(home.at(".codex/hooks.json"), home.at("dotfile"));
  symlinkSync(home.at("dotfile"), home.at(".codex/hooks.json"));
  await undoSetups({ HOME: home.path });
  expect([".", ".claude", ".codex", ".gemini"].map((folder) => home.list(folder))).toEqual([
    [".claude", ".claude.json", ".codex", ".gemini", "dotfile"],
    ["settings.json"],
    ["config.toml", "hooks.json"],
    [],
  ]);
  expect([JSON.parse(home.read(".claude.json")), home.read("dotfile")]).toEqual([{ theme: "dark" }, "{}\n"]);
});

test("a hook runs the shim of whichever home it is in, and is silent in a home without one", async () => {
  await using home = new Home();
  const env = { HOME: home.at("it's a home") };
  const run = () => home.run(["/bin/sh", "-c", hookCommand("codex", " --approvals")], { env });
  expect(await run()).toMatchObject({ code: 0, stdout: "", stderr: "" });
  home.write("it's a home/.cache/ovvi/bin/ovvi", '#!/bin/sh\necho "$@"\n', 0o755);
  expect((await run()).stdout).toBe("hook codex --approvals\n");
});
