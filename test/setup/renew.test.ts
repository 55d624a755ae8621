import { expect, test } from "bun:test";
import { parse } from "smol-toml";
import { changesFor, outdatedSetups, undoSetups } from "../../src/cli/agent-setups.ts";
import { McpRequests } from "../../src/mcp/requests.ts";
import { createTools } from "../../src/mcp/tools.ts";
import { planSetup } from "../../src/setup/plan.ts";
import { writeEdits } from "../../src/setup/write.ts";
import { Home } from "../support/home.ts";
import released from "./released.json";

const AGENTS = ["claude", "codex", "pi", "opencode"];

/** A home with the person's own settings, as 0.1.0's `setup` then left it. */
function setUpByRelease() {
  const home = new Home();
  for (const [path, text] of Object.entries(released.after)) home.write(path, text.replaceAll("/tmp/home", home.path));
  return home;
}

async function renew(home: Home) {
  for (const agent of AGENTS)
    writeEdits(planSetup({ agent, changes: await changesFor(agent, { HOME: home.path }) }).edits, "apply");
}

const outdated = (home: Home) => Array.fromAsync(outdatedSetups({ HOME: home.path }));

test("an older setup is noticed, and renewed in place", async () => {
  await using home = setUpByRelease();
  expect(await outdated(home)).toEqual(AGENTS);
  await renew(home);
  expect(await outdated(home)).toEqual([]);
  const claude = JSON.parse(home.read(".claude/settings.json"));
  expect(claude.hooks.Stop.map(({ hooks }) => hooks[0].command)).toEqual(["say", expect.stringMatching(/claude$/)]);
  expect(claude.permissions.allow).toEqual([
    "Read",
    ...["open", "notify", "ask", "review", "wait"].map((t) => `mcp__ovvi__${t}`),
    "Read(~/.cache/ovvi/uploads/**)",
  ]);
  const approve = { approval_mode: "approve" };
  const { args, tools } = parse(home.read(".codex/config.toml")).mcp_servers.ovvi;
  expect([args, tools]).toEqual([
    ["-c", "exec ~/.cache/ovvi/bin/ovvi mcp --core"],
    { open: approve, notify: approve, ask: approve, review: approve, wait: approve },
  ]);
  expect(JSON.parse(home.read(".config/opencode/opencode.json")).permission).toEqual({
    ...{ "*": "ask", ovvi_open: "deny" },
    ...{ ovvi_notify: "allow", ovvi_ask: "allow", ovvi_review: "allow", ovvi_wait: "allow" },
  });
});

test.each([false, true])("undoing leaves the person's own files as they were (renewed: %p)", async (renewed) => {
  await using home = setUpByRelease();
  if (renewed) await renew(home);
  expect(await undoSetups({ HOME: home.path })).toEqual({ agents: AGENTS, left: [] });
  const paths = [...new Bun.Glob("**").scanSync({ cwd: home.path, dot: true })];
  const left = paths.map((path) => [path, home.read(path)]).filter(([, text]) => text !== "{}\n");
  expect(Object.fromEntries(left)).toEqual(released.before);
  expect(await outdated(home)).toEqual([]);
});

test("the core tools are the six that reach the person", () => {
  const names = createTools(new McpRequests({}), true).map(({ listing }) => listing.name);
  expect(names).toEqual(["open", "notify", "ask", "review", "copy", "wait"]);
});
