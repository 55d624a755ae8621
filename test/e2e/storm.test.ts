import { expect } from "bun:test";
import { FAULTS } from "../../scripts/storm/plan.ts";
import { storm } from "../../scripts/storm/storm.ts";
import { testWith } from "../support/needs.ts";

const test = testWith("ssh", "sshd", "ssh-keygen", "tmux");

test("a short storm with every kind of fault but full disks breaks no guarantee", async () => {
  // The slack is wide, so that only a client that hangs fails, and not one that waits for a core.
  const { breaches, faults, endings } = await storm({ seed: 1, calls: 200, callers: 12, slackMs: 30_000 });
  expect(breaches).toEqual([]);
  expect(Object.keys(faults).sort()).toEqual(FAULTS.filter((kind) => !kind.startsWith("fill")).sort());
  expect(endings.copy?.ok).toBeGreaterThan(0);
}, 120_000);
