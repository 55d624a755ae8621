import { expect, test } from "bun:test";
import { chmodSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { parse } from "jsonc-parser";
import { Home } from "../support/home.ts";

const SHIM = ".cache/ovvi/bin/ovvi";
const HOOK = `[ ! -x ~/${SHIM} ] || exec ~/${SHIM} hook claude`;
const MCP = ["-c", `exec ~/${SHIM} mcp --core`];
const SETTINGS = ".claude/settings.json";

test.concurrent("without --write it prints the changes, shows no other setting and writes nothing", async () => {
  await using home = new Home();
  home.write(".claude.json", '{\n  "primaryApiKey": "secret"\n}\n');
  const { code, stdout } = await home.ovvi(["setup", "claude"]);
  expect(code).toBe(0);
  expect(stdout).toContain(`Would write the skill: ${home.at(".claude/skills/ovvi/SKILL.md")}`);
  expect(stdout).toContain(`"command": "${HOOK}"`);
  expect(stdout).toContain("without asking you: open, notify, ask, review, wait. It allows no shell command.");
  expect(stdout).not.toContain("secret");
  expect(home.list(".")).toEqual([".claude.json"]);
});

test.concurrent("with no agent named it says which are found and what to run, and an option is still bad usage", async () => {
  await using home = new Home();
  const bare = () => home.ovvi(["setup"], { env: { PATH: home.at(".local/bin") } });
  expect((await bare()).stdout).toContain("No agent is on the PATH. Install one");
  for (const agent of ["claude", "codex", "pi"]) home.program(agent, "");
  await home.ovvi(["setup", "pi", "--write"]);
  home.write(".codex/config.toml", "model =");
  const { code, stdout } = await bare();
  expect(code).toBe(0);
  expect(stdout.split("\n").map((line) => line.split(/ {2,}/))).toEqual([
    ["claude", "not set up", "run: ovvi setup claude --write"],
    ["codex", "cannot be set up", expect.stringContaining(`cannot edit ${home.at(".codex/config.toml")}`)],
    ["pi", "set up"],
    ...["opencode", "gemini", "copilot"].map((agent) => [agent, "not on the PATH"]),
    ["Without --write, `ovvi setup <agent>` only prints what it would change."],
    [""],
  ]);
  for (const option of ["--write", "--remove"]) expect((await home.ovvi(["setup", option])).code).toBe(2);
});

test.concurrent("claude gets the skill, hooks, MCP server and grant, by a shim that runs", async () => {
  await using home = new Home();
  await home.ovvi(["setup", "claude", "--write"]);
  const group = [{ hooks: [{ type: "command", command: HOOK }] }];
  expect(JSON.parse(home.read(SETTINGS))).toEqual({
    hooks: {
      ...{ SessionStart: group, UserPromptSubmit: group, PostToolUse: group, PostToolUseFailure: group },
      ...{ Notification: group, Stop: group, StopFailure: group, SessionEnd: group },
      PermissionRequest: [{ hooks: [{ ...group[0].hooks[0], timeout: 86400 }] }],
    },
    permissions: {
      allow: [
        "mcp__ovvi__open",
        "mcp__ovvi__notify",
        "mcp__ovvi__ask",
        "mcp__ovvi__review",
        "mcp__ovvi__wait",
        "Read(~/.cache/ovvi/uploads/**)",
      ],
    },
    sandbox: { filesystem: { allowWrite: ["~/.cache/ovvi/sandbox"] } },
  });
  expect(JSON.parse(home.read(".claude.json"))).toEqual({
    mcpServers: { ovvi: { type: "stdio", command: "/bin/sh", args: MCP } },
  });
  expect(home.read(".claude/skills/ovvi/SKILL.md")).toContain(`stands for \`~/${SHIM}\``);
  expect(home.list(".cache/ovvi")).toContain("sandbox");
  expect((await home.run([home.at(SHIM), "--version"])).stdout).toStartWith("ovvi ");
  expect((await home.ovvi(["setup", "claude", "--write"])).stdout).toBe("claude is already set up.\n");
  await home.ovvi(["setup", "claude", "--remove"]);
  expect(home.list(".")).toEqual([".cache"]);
});

test.concurrent.each([
  ["comments", '// top\n{\n    // why\n    "model": "opus" // mine\n    /* end */\n}\n'],
  ["only a comment", "{\n  // later\n}\n"],
  ["a BOM, tabs and CRLF", '\uFEFF{\r\n\t"model": "opus"\r\n}\r\n'],
  ["trailing commas", '{\n  "model": "opus",\n}'],
  ["one line", '{"sandbox":{"filesystem":{"allowWrite":["/a","/b"]}}}'],
  ["hooks", JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command: "say" }] }] } }, null, 2)],
])("a file with %s keeps them, and --remove restores every byte", async (_, text) => {
  await using home = new Home();
  home.write(SETTINGS, text);
  await home.ovvi(["setup", "claude", "--write"]);
  const written = home.read(SETTINGS);
  const errors = [];
  expect(parse(written.trim(), errors, { allowTrailingComma: true }).hooks.Notification).toHaveLength(1);
  expect(errors).toEqual([]);
  for (const line of text.includes("\n") ? text.split("\n") : [])
    expect(written.replaceAll(",", "")).toContain(line.replaceAll(",", ""));
  if (text.includes("\t")) expect(written).not.toMatch(/[^\r]\n|\n\t* /);
  await home.ovvi(["setup", "claude", "--remove"]);
  expect(home.read(SETTINGS)).toBe(text);
});

test.concurrent("--remove keeps a hook that the user put beside ovvi's", async () => {
  await using home = new Home();
  const own = { type: "command", command: "say" };
  const hooks = [{ type: "command", command: `${home.at(SHIM)} hook claude` }, own];
  home.write(SETTINGS, JSON.stringify({ hooks: { Stop: [{ hooks }] } }));
  await home.ovvi(["setup", "claude", "--remove"]);
  expect(JSON.parse(home.read(SETTINGS))).toEqual({ hooks: { Stop: [{ hooks: [own] }] } });
});

test.concurrent("a linked dotfile keeps its link and its mode", async () => {
  await using home = new Home();
  const target = home.write("dotfiles/claude.json", "{}\n");
  chmodSync(target, 0o664);
  symlinkSync("dotfiles/claude.json", home.at(".claude.json"));
  await home.ovvi(["setup", "claude", "--write"]);
  expect(lstatSync(home.at(".claude.json")).isSymbolicLink()).toBe(true);
  expect(statSync(target).mode & 0o777).toBe(0o664);
  expect(home.read("dotfiles/claude.json")).toContain("mcpServers");
});

test.concurrent.each([
  ['{\n"a": }', "line 2 is not JSON"],
  ["[]", "not a JSON object"],
  ['{"mcpServers": 3}', "mcpServers is not an object"],
])("%j is refused before any file changes", async (text, reason) => {
  await using home = new Home();
  home.write(".claude.json", text);
  const { code, stderr } = await home.ovvi(["setup", "claude", "--write"]);
  expect([code, home.list("."), home.read(".claude.json")]).toEqual([1, [".claude.json"], text]);
  expect(stderr).toContain(home.at(".claude.json"));
  expect(stderr).toContain(reason);
});

test.concurrent.each([
  ["claude", "CLAUDE_CONFIG_DIR", [".claude.json", "settings.json", "skills"]],
  ["pi", "PI_CODING_AGENT_DIR", ["extensions", "mcp.json", "skills"]],
  ["opencode", "XDG_CONFIG_HOME", ["opencode"]],
  ["gemini", "GEMINI_CLI_HOME", [".gemini"]],
  ["copilot", "COPILOT_HOME", ["hooks", "mcp-config.json", "skills"]],
])("%s is set up where %s says", async (agent, variable, names) => {
  await using home = new Home();
  await home.ovvi(["setup", agent, "--write"], { env: { [variable]: home.at("elsewhere") } });
  expect([home.list("."), home.list("elsewhere")]).toEqual([[".cache", "elsewhere"], names]);
});

test.concurrent("opencode's own config is edited, and a stale entry mended with its other fields kept", async () => {
  await using home = new Home();
  const config = ".config/opencode/opencode.jsonc";
  home.write(config, '{"mcp": {"ovvi": {"type": "local", "command": ["old"], "timeout": 9000}}}');
  await home.ovvi(["setup", "opencode", "--write"]);
  expect(JSON.parse(home.read(config)).mcp.ovvi).toEqual({
    type: "local",
    command: ["/bin/sh", ...MCP],
    timeout: 9000,
  });
  expect(home.list(".config/opencode")).toEqual(["opencode.jsonc", "ovvi-extension.js", "skills", "tui.json"]);
});

test.concurrent("an unknown agent is refused, with the known ones", async () => {
  await using home = new Home();
  const { code, stderr } = await home.ovvi(["setup", "constructor"]);
  expect(code).toBe(2);
  expect(stderr).toContain("claude, codex, pi, opencode");
});
