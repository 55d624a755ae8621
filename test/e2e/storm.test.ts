import { expect } from "bun:test";
import { hasOwnLoopbacks } from "../../scripts/storm/loopbacks.ts";
import { FAULTS } from "../../scripts/storm/plan.ts";
import { storm } from "../../scripts/storm/storm.ts";
import { testWith } from "../support/needs.ts";

const test = testWith("ssh", "sshd", "ssh-keygen", "tmux");

test("a short storm with every kind of fault but full disks breaks no guarantee", async () => {
  // This seed makes every kind of call, and strikes early, so that little is left to wait for at the end.
  // The slack is wide, so that only a client that hangs fails, and not one that waits for a core.
  const weather = { seed: 1816, calls: 200, callers: 12, slackMs: 30_000, ownLoopbacks: hasOwnLoopbacks() };
  const { breaches, faults, endings, figures } = await storm(weather);
  expect(breaches).toEqual([]);
  expect(Object.keys(faults).sort()).toEqual(FAULTS.filter((kind) => !kind.startsWith("fill")).sort());
  expect(endings.copy?.ok).toBeGreaterThan(0);
  expect(figures["messages delivered"]).toBeGreaterThan(0);
  expect(figures["hooks' events seen at both listeners"]).toBeGreaterThan(0);
  expect(figures["bytes sent through forwards and back"] > 0).toBe(weather.ownLoopbacks);
}, 120_000);
