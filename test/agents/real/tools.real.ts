// Which of ovvi's MCP tools the real Claude Code and Codex call without asking, after `ovvi setup`.
import { expect, test } from "bun:test";
import { Home } from "../../support/home.ts";
import { setUpAgent } from "./set-up.ts";

const CALLS = [
  ["open", { what: ["README.md"] }],
  ["notify", { title: "Unasked" }],
  ["ask", { question: "Well?", seconds: 0 }],
  ["review", { what: ["README.md"], seconds: 0 }],
  ["wait", { id: "none", seconds: 0 }],
  ["copy", { text: "Asked" }],
];
const AGENTS = {
  claude: {
    ready: "Claude Code v",
    asks: "Do you want",
    step: ([tool, input]) => [{ tool: `mcp__ovvi__${tool}`, input }],
  },
  codex: {
    ready: "Hooks need review",
    asks: "Allow the ovvi",
    step: ([tool, input]) => [{ call: "exec", input: `await tools.mcp__ovvi__${tool}(${JSON.stringify(input)})` }],
  },
};

test.each(Object.keys(AGENTS))("%s asks before copy, and before no other core tool", async (name) => {
  await using home = new Home();
  const { ready, asks, step } = AGENTS[name];
  const { sees, say, press } = await setUpAgent(home, name, { Go: CALLS.map(step) });
  await sees(ready);
  if (name === "codex") {
    await press("Escape");
    await sees("Ask Codex");
  }
  await say("Go");
  expect(await sees(asks)).toContain("Asked");
  expect((await home.ovvi(["inbox", "--json"])).stdout).toContain("Well?");
  expect(home.list(".")).not.toContain("clipboard");
});
