// How full the real agents say that their context is. Each scripted model counts 20 tokens for a request and its reply.
import { expect, test } from "bun:test";
import { Home } from "../../support/home.ts";
import { hookedAgent } from "./hooked.ts";
import { setUpAgent } from "./set-up.ts";

test("Claude's context is known after a turn, and not between a compaction and the next", async () => {
  await using home = new Home();
  const { say, world, comes } = await hookedAgent(home, "claude", { Hi: [[{ text: "Hello." }]] });
  await say("Hi");
  await comes(() => world.agents[0]?.context?.size);
  expect(world.agents[0].context).toEqual({ used: 20, size: 1_000_000 });
  await say("/compact");
  await comes(() => !world.agents[0].context);
  await say("/rename Greeting");
  await comes(() => world.agents[0].title === "Greeting");
  await say("Hi");
  await comes(() => world.agents[0].context?.used === 20);
});

test("Codex counts again after a compaction", async () => {
  await using home = new Home();
  const { say, world, comes, is } = await hookedAgent(home, "codex", { Hi: [[{ say: "Hello." }]] });
  await say("Hi");
  await is("done");
  await comes(() => world.agents[0].context?.used === 20 && world.agents[0].context.size > 100_000);
  await say("/compact");
  await comes(() => world.agents[0].context?.used > 1000);
});

test("pi tells its context and its model's size", async () => {
  await using home = new Home();
  const { say, row, rows, comes } = await setUpAgent(home, "pi", { Hi: [[{ text: "Hello." }]] });
  await row("idle");
  await say("Hi");
  await comes(() => rows()[0]?.context?.size);
  expect(rows()[0].context).toEqual({ used: 20, size: 128_000 });
});

test("OpenCode tells its context and its model's size", async () => {
  await using home = new Home();
  const { say, sees, rows, comes } = await setUpAgent(home, "opencode", { Hi: [{ text: "Hello." }] }, () => {
    const config = JSON.parse(home.read(".config/opencode/opencode.json"));
    config.provider.local.models.scripted.limit = { context: 64_000, output: 1000 };
    home.write(".config/opencode/opencode.json", JSON.stringify(config));
  });
  await comes(() => sees("Ask anything").catch(() => false));
  await say("Hi");
  await comes(() => rows()[0]?.context?.size);
  expect(rows()[0].context).toEqual({ used: 20, size: 64_000 });
  await say("/compact");
  await comes(() => !rows()[0].context);
});
