import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Home } from "../support/home.ts";
import { PairedWindow } from "../support/paired-window.ts";
import { until } from "../support/wait.ts";
import { loadSetup } from "./setup.ts";
import { agentsOf } from "./window.ts";

describe("what 0.2.0's setup wrote, with no setup since", () => {
  const home = new Home();
  let viewer: PairedWindow;
  const settings = (path: string) => (path.endsWith(".toml") ? Bun.TOML : JSON).parse(home.read(path));
  const stateOf = (agent: string) => agentsOf(viewer).find(({ program }) => program === agent)?.state;

  beforeAll(async () => {
    loadSetup(home, "0.2.0");
    home.fileDesktop();
    await home.serve();
    viewer = await PairedWindow.open(home);
  });
  afterAll(() => home[Symbol.asyncDispose]());

  test.each([
    ["claude", ".claude/settings.json"],
    ["codex", ".codex/hooks.json"],
  ])("%s's hook entries tell its state", async (agent, path) => {
    const { hooks } = settings(path);
    const states = { SessionStart: "idle", UserPromptSubmit: "working", Stop: "done", SessionEnd: undefined };
    for (const [hook_event_name, state] of Object.entries(states)) {
      const [{ command }] = hooks[hook_event_name][0].hooks;
      const stdin = JSON.stringify({ hook_event_name, session_id: "one", cwd: home.path });
      expect(await home.run(["sh", "-c", command], { stdin })).toMatchObject({ code: 0, stdout: "", stderr: "" });
      await until(() => stateOf(agent) === state, `${agent} to be ${state}`);
    }
  });

  test.each([
    [
      "pi",
      ".pi/agent/extensions/ovvi.js",
      `const context = { cwd: "/", sessionManager: { getSessionId: () => "one", getSessionFile() {} } };
       extension({ on: (name, hear) => name === "agent_start" && hear({}, context) });`,
    ],
    [
      "opencode",
      ".cache/ovvi/opencode-extension.js",
      `const properties = { sessionID: "one", status: { type: "busy" } };
       extension.tui({
         event: { on: (type, hear) => type === "session.status" && hear({ properties }) },
         lifecycle: { onDispose() {} },
         route: { current: { name: "home" } },
         state: { session: new Map(), path: { directory: "/" } },
       });`,
    ],
  ])("%s's extension tells its state", async (agent, path, startTurn) => {
    const script = `import extension from "./${path}"; ${startTurn} setInterval(() => {}, 1000);`;
    home.spawn([process.execPath, home.write(`${agent}.mjs`, script)]);
    expect(await until(() => stateOf(agent))).toBe("working");
  });

  test.each([
    ["claude", () => settings(".claude.json").mcpServers.ovvi],
    ["codex", () => settings(".codex/config.toml").mcp_servers.ovvi],
    ["pi", () => settings(".pi/agent/mcp.json").mcpServers.ovvi],
    ["opencode", () => settings(".config/opencode/opencode.json").mcp.ovvi],
  ])("%s's MCP entry serves the tools that it allows", async (_, entry) => {
    const [command, ...args] = [entry().command, entry().args ?? []].flat();
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StdioClientTransport({ command, args, cwd: home.path, env: home.env }));
    home.defer(() => client.close());
    const names = (await client.listTools()).tools.map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining(["open", "notify", "ask", "review", "wait"]));
  });
});
