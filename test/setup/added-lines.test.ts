import { expect, test } from "bun:test";
import { filePreviews, plannedSetup } from "../../src/cli/planned-setup.ts";
import { Home } from "../support/home.ts";

async function added(agent: string, file: string, text: string) {
  await using home = new Home();
  const path = home.write(file, text);
  const previews = filePreviews(await plannedSetup(agent, home.env));
  return previews.find((preview) => preview.path === path).added.map((line) => line.replaceAll(home.path, "~"));
}

test.each([
  ["claude", ".claude.json", '{"primaryApiKey":"secret"}'],
  ["claude", ".claude.json", '{"mcpServers":{"db":{"env":{"KEY":"secret, \\"secret\\""}}}}'],
  ["claude", ".claude.json", '{\n  "a": 1,\n  "pin": 73577357 }'],
  ["claude", ".claude/settings.json", '{"permissions":{"allow":["Bash(curl -u secret)"] /* secret */}}'],
  ["claude", ".claude/settings.json", '{\n  "model": "opus" // secret, secret\n}\n'],
  ["opencode", ".config/opencode/opencode.json", '{"mcp":{"x":{"key":"secret"}}}'],
  ["codex", ".codex/config.toml", "[sandbox_workspace_write]\nwritable_roots = ['/secret'] # secret\n"],
  ["codex", ".codex/config.toml", 'token = "secret"'],
])("a preview for %s of %s shows nothing of %j", async (agent, file, text) => {
  const lines = (await added(agent, file, text)).join("\n");
  expect(lines).toContain("~/.cache/ovvi/");
  expect(lines).not.toMatch(/secret|7357/);
});

test("the person's part of a shared line is marked as left out, and all of ovvi's part is shown", async () => {
  expect(await added("claude", ".claude.json", '{"key":"secret"}')).toEqual([
    '{…:…, "mcpServers": {"ovvi":{"type":"stdio", "command": "/bin/sh", "args": ["-c","exec ~/.cache/ovvi/bin/ovvi mcp --core"]}}}',
  ]);
});

test("a word that the person's settings also hold is still shown where ovvi adds it", async () => {
  const settings = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command: "say" }] }] } }, null, 2);
  const lines = (await added("claude", ".claude/settings.json", settings)).join("\n");
  expect(lines.match(/"command": "\[ ! -x \S+ \] \|\| exec ~\/.cache\/ovvi\/bin\/ovvi hook claude"/g)).toHaveLength(9);
  expect(lines).not.toContain("…");
});
