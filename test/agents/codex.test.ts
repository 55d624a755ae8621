import { describe, expect, test } from "bun:test";
import { readFileSync, utimesSync } from "node:fs";
import { codex } from "../../src/agents/codex/agent.ts";
import { readRecord } from "../../src/agents/codex/records.ts";
import { localMachine } from "../../src/machine/local/index.ts";
import { Home } from "../support/home.ts";
import { until } from "../support/wait.ts";
import screens from "./fixtures/codex-screens.json";

const ROLLOUT = readFileSync(`${import.meta.dir}/fixtures/codex.jsonl`, "utf8");
/** All three were made on 2026-12-25, in UTC. */
const [FIRST, SECOND, THIRD] = [1, 2, 3].map((n) => `01a2ad5c-c861-74c1-afcf-00000000000${n}`);

const machineOf = (home: Home) => localMachine({ env: home.env, listener: "test", executable: "", warn() {} });
const rolloutOf = (thread: string, day = "25", root = ".codex") =>
  `${root}/sessions/2026/12/${day}/rollout-2026-12-${day}T13-20-02-${thread}.jsonl`;
const lockOf = (thread: string) => `.codex/thread-writer-locks/${thread}.lock`;

async function entriesOf(home: Home, thread = FIRST) {
  for await (const page of codex.transcript(machineOf(home), thread).follow(new AbortController().signal))
    return page.entries;
}

test("a rollback in the earlier format says how many turns it undid", () => {
  const record = { type: "event_msg", payload: { type: "thread_rolled_back", num_turns: 2 } };
  expect(readRecord(record, "@0").entries).toEqual([{ id: "@0", kind: "note", text: "Rewound by 2 turns" }]);
});

test("Codex is started without its daemon, so that its terminal holds the conversation", async () => {
  await using home = new Home();
  expect(await codex.launch(machineOf(home), { cwd: home.path })).toEqual({ args: ["--no-daemon"] });
});

describe.concurrent("a Codex transcript", () => {
  test("is located by its whole path, by which its size and so its title are read", async () => {
    await using home = new Home();
    const path = home.write(rolloutOf(FIRST), "");
    expect(await codex.transcript(machineOf(home), FIRST).locate(new AbortController().signal)).toBe(path);
  });

  test("gives each turn once, and none of the model's instructions", async () => {
    await using home = new Home();
    home.write(rolloutOf(FIRST), ROLLOUT);
    expect((await entriesOf(home)).map(({ kind, text, tool }) => [kind, tool ?? text])).toEqual([
      ["prompt", "Fix the greeting"],
      ["thinking", "**Looking first**\n\nThe script may have a typo."],
      ["tool", "Shell"],
      ["tool", "Shell"],
      ["tool", "Edit"],
      ["tool", "notes"],
      ["answer", "## Fixed\n\n- `greet.sh` now says **hello**"],
      ["prompt", "Take your time"],
      ["note", "Interrupted"],
      ["prompt", "Ask too much"],
      ["note", expect.stringContaining("The model is away.")],
      ["prompt", "Tidy up"],
      ["tool", "Shell"],
      ["answer", "Done."],
      ["note", "Conversation compacted"],
      ["prompt", "Thanks"],
      ["answer", "You are welcome.\n\n1. Run it\n2. Commit it"],
    ]);
  });

  test("gives calls with their results, and edits as diffs", async () => {
    await using home = new Home();
    home.write(rolloutOf(FIRST), ROLLOUT);
    const [command, failure, change, mcp] = (await entriesOf(home)).filter(({ tool }) => tool);
    expect(command).toMatchObject({ text: "cat greet.sh", output: "#!/bin/sh\necho helo\n", failed: false });
    expect(failure).toMatchObject({ output: expect.stringContaining("No such file"), failed: true });
    expect(mcp).toMatchObject({ text: "look", input: '{\n  "topic": "style"\n}', output: "Be brief.", failed: false });
    expect(Object.fromEntries(change.edits.map(({ path, hunks }) => [path.split("/").at(-1), hunks]))).toEqual({
      "greet.sh": "@@ -1,2 +1,2 @@\n #!/bin/sh\n-echo helo\n+echo hello\n",
      "NOTES.md": "@@ -0,0 +1,2 @@\n+# Notes\n+Fixed.\n",
      "old.txt": "@@ -1,1 +0,0 @@\n-stale\n",
    });
  });

  test("passes over records that it does not know", async () => {
    await using home = new Home();
    const item = (item) => ({ type: "event_msg", payload: { type: "item_completed", item } });
    const prompt = item({ type: "UserMessage", content: [{ type: "text", text: "See" }, { type: "image" }] });
    const records = [
      null,
      { type: "novel" },
      item({ type: "Novel" }),
      item({ type: "AgentMessage", content: 1 }),
      prompt,
    ];
    home.write(rolloutOf(FIRST), records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    expect(await entriesOf(home)).toMatchObject([{ kind: "prompt", text: "See\n[image]" }]);
  });

  test("is found in any time zone and under CODEX_HOME, but only by its whole id", async () => {
    await using home = new Home();
    home.env.CODEX_HOME = home.at("elsewhere");
    home.write(rolloutOf(FIRST, "24", "elsewhere"), ROLLOUT);
    home.write(rolloutOf(SECOND, "26", "elsewhere"), ROLLOUT);
    for (const thread of [FIRST, SECOND]) expect(await entriesOf(home, thread)).not.toBeEmpty();
    for (const thread of [THIRD, "", FIRST.slice(9), `../${FIRST}`]) expect(await entriesOf(home, thread)).toBeEmpty();
  });
});

describe.concurrent("a running Codex", () => {
  /** What is discovered of a process that holds these files, which were written in this order. */
  async function discovered(home: Home, files: Record<string, string>) {
    const paths = Object.entries(files).map(([name, contents]) => home.write(`it's $a home/${name}`, contents));
    for (const [at, path] of paths.entries()) utimesSync(path, at + 1, at + 1);
    const opens = paths.map((_, at) => `${at + 3}<"$${at + 1}"`).join(" ");
    const holder = home.spawn(["sh", "-c", `exec ${opens}; echo ready; exec sleep 60`, "sh", ...paths]);
    await until(() => holder.stdout);
    return codex.discover(machineOf(home), { processes: [{ pid: holder.pid, argv: ["codex"] }] }, undefined);
  }

  test("is in the thread that it last opened or wrote, and never a subagent's", async () => {
    await using home = new Home();
    home.write(rolloutOf(THIRD), ROLLOUT);
    const first = { [lockOf(FIRST)]: "", [rolloutOf(FIRST)]: ROLLOUT };
    const subagent = ROLLOUT.replace('"source":"cli"', '"source":{"subagent":"review"}');
    expect(await discovered(home, { "other.jsonl": "" })).toBeUndefined();
    expect(await discovered(home, { ...first, [lockOf(SECOND)]: "" })).toBe(SECOND);
    expect(await discovered(home, { [lockOf(SECOND)]: "", ...first })).toBe(FIRST);
    expect(await discovered(home, { ...first, [rolloutOf(SECOND)]: subagent, [lockOf(SECOND)]: "" })).toBe(FIRST);
  });

  for (const [name, screen] of Object.entries(screens))
    test(`tells its screen: ${name}`, () => expect(codex.asks(screen)).toBe(name.startsWith("asks")));

  test("does not work when an answer quotes how to interrupt", () => {
    const quoting = screens["free: approved"].replace(
      "• Done.",
      "• Done (esc to interrupt).\n  (1s • esc to interrupt)",
    );
    expect([screens["free: working"], quoting].map(codex.works)).toEqual([true, false]);
  });

  test("does not ask when a draft looks like a choice", () => {
    const draft = screens["free: list"].replace("Ask Codex to do anything", "1. Yes");
    expect(draft).toContain("› 1. Yes");
    expect(codex.asks(draft)).toBe(false);
  });
});
