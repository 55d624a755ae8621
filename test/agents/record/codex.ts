// Records the Codex fixtures from the real `codex` on the PATH. It needs tmux, and a network with only loopback:
//   unshare -n sh -c 'ip link set lo up && bun test/agents/record/codex.ts'
import { mkdtempSync, rmSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { $ } from "bun";
import { until } from "../../support/wait.ts";
import { serveResponses } from "../models/responses.ts";

const FIXTURES = join(import.meta.dir, "../fixtures");
const PATCH = `*** Begin Patch
*** Update File: greet.sh
@@
-echo helo
+echo hello
*** Add File: NOTES.md
+# Notes
+Fixed.
*** Delete File: old.txt
*** End Patch`;

const MCP_SERVER = `for await (const line of console) {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } },
    "tools/list": { tools: [{ name: "look", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }] },
    "tools/call": { content: [{ type: "text", text: "Be brief." }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
}`;

/** Its models call tools from a script. */
const tool = (name: string, input: unknown) => ({
  call: "exec",
  input: `text(await tools.${name}(${JSON.stringify(input)}));`,
});

if (Object.keys(networkInterfaces()).some((name) => name !== "lo")) throw new Error("more than loopback is up");
await using model = serveResponses({
  "Fix the greeting": [
    [{ think: "**Looking first**\n\nThe script may have a typo." }, tool("exec_command", { cmd: "cat greet.sh" })],
    [tool("exec_command", { cmd: "cat missing.txt" })],
    [tool("apply_patch", PATCH)],
    [tool("mcp__notes__look", { topic: "style" })],
    [{ say: "## Fixed\n\n- `greet.sh` now says **hello**" }],
  ],
  "Take your time": ["hang"],
  "Ask too much": [{ refuse: "The model is away." }],
  "Tidy up": [
    [tool("exec_command", { cmd: "rm NOTES.md", sandbox_permissions: "require_escalated", justification: "Tidy?" })],
  ],
  Thanks: [[{ say: "You are welcome.\n\n1. Run it\n2. Commit it" }]],
});

// Codex makes no helper programs in a home under /tmp.
const home = mkdtempSync("/var/tmp/ovvi-");
const env = { HOME: home, PATH: process.env.PATH, LANG: "C.UTF-8", SHELL: "/bin/sh" };
const tmux = (...args: string[]) => $`tmux -S ${home}/tmux ${args}`.env(env).text();
const screens: Record<string, string> = {};
const CONFIG = `${home}/.codex/config.toml`;
const SETTINGS = `model = "gpt-6.2-sol"
model_provider = "scripted"
sandbox_mode = "workspace-write"
model_providers.scripted = { name = "scripted", base_url = "${model.url}", wire_api = "responses" }
mcp_servers.notes = { command = "${process.execPath}", args = ["${home}/mcp.js"], required = true }
`;
const start = () => tmux("new-window", "-c", `${home}/project`, "codex --no-daemon");

async function see(name: string, sign: RegExp) {
  let screen = "";
  const shown = async () => {
    screen = await tmux("capture-pane", "-p");
    return sign.test(screen);
  };
  await until(shown, name).catch((error) => {
    throw new Error(`${error.message}, and saw:\n${screen}`);
  });
  screens[name] = screen.replace(/[\u2800-\u28ff]/g, "").replace(/\s*\n *\n/g, "\n\n");
}

async function enter(text: string) {
  await tmux("send-keys", "-l", text);
  // An Enter that comes at once is taken for part of a paste.
  await Bun.sleep(400);
  await tmux("send-keys", "Enter");
}

try {
  await Bun.write(`${home}/project/greet.sh`, "#!/bin/sh\necho helo\n");
  await Bun.write(`${home}/project/old.txt`, "stale\n");
  await $`git init -q ${home}/project`;
  await tmux("new-session", "-d", "-x", "100", "-y", "30");
  await start();
  await see("asks: login", /Sign in with/);
  await Bun.write(`${home}/mcp.js`, MCP_SERVER);
  await Bun.write(CONFIG, SETTINGS);
  await start();
  await see("asks: trust", /trust/i);
  await enter("");
  await see("free: new", /Sol default/);
  await enter("Fix the greeting");
  await see("free: answered", /now says/);
  await enter("Take your time");
  await see("free: working", /esc to interrupt/);
  await tmux("send-keys", "Escape");
  await see("free: stopped", /interrupted/);
  await enter("Ask too much");
  await see("free: refused", /is away/);
  await enter("Tidy up");
  await see("asks: approval", /Tidy\?/);
  await enter("");
  await see("free: approved", /• Done\./);
  await enter("/compact");
  await see("free: compacted", /compacted/i);
  await enter("Thanks");
  await see("free: list", /Commit it/);
  await enter("/model");
  await see("asks: model", /Select Model/);
  await tmux("send-keys", "Escape");
  await see("free: back", /for shortcuts/);
  await enter("/resume");
  await see("asks: resume", /Resume a/);

  const rollout = await $`cat ${home}/.codex/sessions/*/*/*/rollout-*.jsonl`.text();
  // Left out: the vendor's instructions, tool descriptions and sandbox rules.
  const bulk = ["tools", "state", "thread_settings", "permission_profile", "file_system_sandbox_policy"];
  const brief = (key: string, value: unknown) =>
    bulk.includes(key) || (typeof value === "string" && value.length > 250) ? "…" : value;
  const lines = rollout
    .trim()
    .split("\n")
    .map((line) => `${JSON.stringify(JSON.parse(line), brief)}\n`);
  await Bun.write(`${FIXTURES}/codex.jsonl`, lines.join(""));

  await Bun.write(CONFIG, (await Bun.file(CONFIG).text()).replace("gpt-6.2-sol", "gpt-5.5"));
  await start();
  await see("asks: new model", /Try new model/);
  const checked = { latest_version: "999.0.0", last_checked_at: new Date().toISOString() };
  await Bun.write(`${home}/.codex/version.json`, JSON.stringify(checked));
  await tmux("new-window", "CODEX_MANAGED_BY_NPM=1 codex --no-daemon");
  await see("asks: update", /Update now/);
  await Bun.write(`${FIXTURES}/codex-screens.json`, `${JSON.stringify(screens, null, 2)}\n`);
} finally {
  await tmux("kill-server");
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
