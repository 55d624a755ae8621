import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { appendFileSync, readFileSync } from "node:fs";
import { adapterNamed } from "../../src/agents/table.ts";
import { localMachine } from "../../src/machine/local/index.ts";
import { Home } from "../support/home.ts";
import { InProcess } from "../support/in-process.ts";
import { until } from "../support/wait.ts";

const recorded = (name: string) => readFileSync(`${import.meta.dir}/fixtures/${name}`, "utf8");
const lines = (...records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const reply = (usage: object, more = {}) => ({ type: "assistant", message: { usage }, ...more });

async function usageIn(home: Home, program: string, path: string, conversation = "") {
  const machine = localMachine({ env: home.env, listener: "test", executable: "", warn() {} });
  const { usage } = await adapterNamed(program).usage();
  return usage({ machine, path, size: Bun.file(path).size, conversation, signal: AbortSignal.timeout(10_000) });
}

/** What a recording says after each of its records, with no repeats. */
async function courseOf(program: string) {
  await using home = new Home();
  const [path, course] = [home.write("transcript.jsonl", ""), []];
  for (const line of recorded(`${program}.jsonl`).split(/(?<=\n)/)) {
    appendFileSync(path, line);
    const now = Object.values((await usageIn(home, program, path)) ?? {}).join(" of ") || "unknown";
    if (now !== course.at(-1)) course.push(now);
  }
  return course;
}

test("the recordings tell the last request's tokens, and nothing old after a compaction", async () => {
  expect(await courseOf("claude")).toEqual(["unknown", "20", "unknown", "20"]);
  expect(await courseOf("codex")).toEqual(["unknown", "20 of 475000", "unknown", "13781 of 475000", "20 of 475000"]);
  expect(await courseOf("pi")).toEqual(["unknown", "20", "unknown", "20"]);
});

test("Claude's cached tokens count, a subagent's do not, and a large result hides nothing", async () => {
  await using home = new Home();
  const usage = {
    input_tokens: 3,
    cache_creation_input_tokens: 400,
    cache_read_input_tokens: 80_000,
    output_tokens: 50,
  };
  const after = [reply({ input_tokens: 9 }, { isSidechain: true }), { type: "user", result: "x".repeat(1e6) }];
  const path = home.write("a.jsonl", lines(reply(usage), ...after, reply({ input_tokens: -1 })));
  expect(await usageIn(home, "claude", path)).toEqual({ used: 80_453 });
});

test("OpenCode's last reply counts, unless it is a summary", async () => {
  await using home = new Home();
  using database = new Database(home.write("opencode.db", ""));
  database.run(recorded("opencode.sql"));
  const tokens = { input: 1000, output: 20, reasoning: 3, cache: { read: 400, write: 50 } };
  const after = (time: number, more: object) => {
    const data = JSON.stringify({ role: "assistant", tokens, ...more });
    database.run("INSERT INTO message VALUES (?, 'ses_a', ?, 0, ?)", [`m${time}`, time, data]);
    return usageIn(home, "opencode", home.at("opencode.db"), "ses_a");
  };
  expect(await after(1, {})).toEqual({ used: 1473 });
  expect(await after(2, { tokens: { ...tokens, input: 0, output: 0 } })).toEqual({ used: 1473 });
  expect(await after(3, { summary: true })).toBeUndefined();
});

test("an agent's context follows its transcript within a turn, with the size that its hook told", async () => {
  await using home = await InProcess.start();
  home.window();
  const transcript_path = home.write("one.jsonl", lines(reply({ input_tokens: 100 })));
  const has = (context?: object) => until(() => Bun.deepEquals(home.services.agents.all()[0]?.context, context));
  await home.hook("Stop", { transcript_path, context_window: { context_window_size: 1000 } });
  await home.hook("UserPromptSubmit", { transcript_path, prompt: "More" });
  await has({ used: 100, size: 1000 });
  await home.shows(["working", "More"]);
  appendFileSync(transcript_path, lines(reply({ input_tokens: 410 })));
  await has({ used: 410, size: 1000 });
});
