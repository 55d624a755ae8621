import { expect, test } from "bun:test";
import { lastLines, Tools } from "../../src/plugins/tools.ts";
import { Home, OVVI } from "../support/home.ts";
import { isAlive } from "../support/process.ts";
import { until } from "../support/wait.ts";

test("a program that hangs is stopped with its children, and says so", async () => {
  await using home = new Home();
  const tools = new Tools(OVVI, home.at("tools"), home.env, 500);
  const outcome = await tools.run(["sh", "-c", "sleep 600 & echo $!; wait"], home.path);
  expect(outcome.ok).toBe(false);
  expect(lastLines(outcome)).toMatch(/^\d+\nstopped after 0.5 s$/);
  await until(() => !isAlive(Number.parseInt(outcome.output, 10)));
});
