import { expect, test } from "bun:test";
import type { ChatEntry } from "../../src/agents/model.ts";
import { promptStart } from "../../src/web/chat/prompt-start.ts";
import { summariseRun } from "../../src/web/chat/run-summary.ts";
import { stretchesOf } from "../../src/web/chat/runs.ts";

const call = (tool: string, text = "", more: Partial<ChatEntry> = {}): ChatEntry => ({
  id: crypto.randomUUID(),
  kind: "tool",
  tool,
  text,
  failed: false,
  ...more,
});
const said = (kind: ChatEntry["kind"]): ChatEntry => ({ id: crypto.randomUUID(), kind, text: "Words" });

test("a run has two calls or more, takes in thinking, and ends at words and at the person's own command", () => {
  const own = call("Shell", "ls", { byPerson: true });
  const entries = [said("prompt"), said("thinking"), call("Read"), said("answer"), call("Read"), said("thinking")];
  const stretches = stretchesOf([...entries, call("Bash"), own, call("Bash")]);
  expect(stretches.map(({ entries, isRun }) => `${entries.length}${isRun ? " run" : ""}`).join()).toBe(
    "1,2,1,3 run,1,1",
  );
});

test("rewound turns are one run, which no current call joins", () => {
  const rewound = [said("prompt"), call("Bash"), said("answer"), said("prompt"), call("Read")].map((entry) => ({
    ...entry,
    rewound: true,
  }));
  const stretches = stretchesOf([call("Bash"), ...rewound, call("Bash")]);
  expect(stretches.map(({ isRun }) => isRun)).toEqual([false, true, false]);
  expect(summariseRun(stretches[1].entries).words).toBe("Rewound: 2 turns that the agent no longer has");
});

test("a run's line counts each file once, and claims nothing of a call that has failed or has no result", () => {
  const edits = [{ path: "/a", hunks: "@@ -1,2 +1,3 @@\n-old\n+new\n+more\n same\n" }];
  const run = [
    call("Bash"),
    call("Shell", "make", { failed: true }),
    call("bash", "rm -rf old", { failed: undefined }),
    ...["/a", "/a", "/b"].map((path) => call("Read", path)),
    call("Edit", "/a", { edits }),
    call("edit", "/a", { edits }),
    call("Edit", "/b", { edits, failed: true }),
  ];
  const words = "Ran 2 commands, read 2 files, edited 1, made 1 other call";
  expect(summariseRun(run)).toEqual({ words, failed: 2, denied: 0, unended: 1, added: 4, removed: 2 });
  expect(summariseRun([call("Bash"), call("Bash", "rm", { failed: true, denied: true })])).toMatchObject({
    words: "Ran 1 command",
    failed: 0,
    denied: 1,
  });
  expect(summariseRun([call("Grep"), call("glob"), call("Task")]).words).toBe("Made 2 searches, 1 other call");
  expect(summariseRun([call("Bash", "", { failed: undefined })]).words).toBe("1 tool call");
});

test("a prompt is folded for its lines or for its length, and never by a little", () => {
  expect(promptStart("line\n".repeat(11))).toBeUndefined();
  expect(promptStart("line\n".repeat(40))).toBe(`${"line\n".repeat(7)}line…`);
  expect(promptStart("x".repeat(5000))).toBe(`${"x".repeat(499)}…`);
});
