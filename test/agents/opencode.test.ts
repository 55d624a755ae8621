import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { opencode } from "../../src/agents/opencode/agent.ts";
import { gather } from "../../src/machine/files.ts";
import { localMachine } from "../../src/machine/local/index.ts";
import { Home } from "../support/home.ts";
import { until } from "../support/wait.ts";

const RECORDED = readFileSync(`${import.meta.dir}/fixtures/opencode.sql`, "utf8");
const SESSION = RECORDED.match(/ses_\w+/)[0];

const machineOf = (home: Home) => localMachine({ env: home.env, listener: "test", executable: "", warn() {} });

/** The recorded database, held open as OpenCode holds it. */
function store(home: Home, folder = ".local/share/opencode") {
  const database = new Database(home.write(`${folder}/opencode.db`, ""));
  home.defer(() => database.close());
  database.run(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; ${RECORDED}`);
  let time = 4e12;
  const put = (id: string, parts: unknown[], info: object = { role: "assistant" }, session = SESSION) =>
    database.transaction(() => {
      time++;
      database.run("INSERT OR IGNORE INTO message VALUES (?, ?, ?, 0, ?)", [id, session, time, JSON.stringify(info)]);
      for (const [at, part] of parts.entries()) {
        const data = typeof part === "string" ? part : JSON.stringify(part);
        database.run("REPLACE INTO part VALUES (?, ?, ?, 0, 0, ?)", [`${id}-${at}`, id, session, data]);
      }
    })();
  return { database, put };
}

function follow(home: Home, session = SESSION) {
  const transcript = opencode.transcript(machineOf(home), session);
  const stop = new AbortController();
  home.defer(() => stop.abort());
  const pages = transcript.follow(stop.signal)[Symbol.asyncIterator]();
  return { next: async () => (await pages.next()).value, older: (cursor) => transcript.older(cursor, stop.signal) };
}

const said = (text: string, more = {}) => ({ type: "text", text, ...more });
const textsOf = ({ entries }) => entries.map(({ text }) => text);

test("a refused call is told from a failed one, and a question has its answers", async () => {
  await using home = new Home();
  const call = (tool: string, state: object) => ({ type: "tool", tool, state });
  const input = { questions: [{ question: "Which?" }] };
  store(home).put("m", [
    call("bash", { status: "error", error: "The user rejected permission to use this specific tool call." }),
    call("read", { status: "error", error: "File not found" }),
    call("question", { status: "completed", input, metadata: { answers: [["Red", "Blue"]] } }),
  ]);
  const { entries } = await follow(home).next();
  expect(entries.slice(-3).map(({ denied, answers }) => denied ?? answers)).toEqual([
    true,
    undefined,
    [{ question: "Which?", answer: "Red, Blue" }],
  ]);
});

test("a recorded session reads as prompts, thinking, tools, edits and answers", async () => {
  await using home = new Home();
  store(home);
  const path = "/tmp/home/project/greeting.txt";
  expect(await follow(home).next()).toMatchObject({
    reset: true,
    older: null,
    entries: [
      { kind: "prompt", text: "Fix the greeting" },
      { kind: "thinking", text: "I should look first." },
      { kind: "tool", tool: "bash", text: "cat greeting.txt", output: "hello\nworld\n", failed: false },
      { tool: "bash", output: "broken\n", failed: true },
      { tool: "read", output: expect.stringContaining("File not found"), failed: true },
      { tool: "edit", failed: false, edits: [{ path, hunks: "@@ -1,2 +1,2 @@\n hello\n-world\n+there\n" }] },
      { tool: "write", edits: [{ hunks: "@@ -0,0 +1,2 @@\n+one\n+two\n" }] },
      { kind: "answer", text: "# Done\n\nIt says **there** now." },
      { kind: "prompt", text: "Thanks" },
      { kind: "answer", text: "You are welcome." },
    ],
  });
});

test("only what is added or changed is sent, even with a prompt queued behind it", async () => {
  await using home = new Home();
  const { put } = store(home);
  const { next } = follow(home);
  await next();
  const call = (state: object) => ({ type: "tool", tool: "bash", state: { input: { command: "ls" }, ...state } });
  const entry = { id: "a-0", kind: "tool", tool: "bash", text: "ls", input: "ls" };
  put("a", [call({ status: "running" })]);
  expect(await next()).toEqual({ entries: [entry] });
  put("b", [said("And then")], { role: "user" });
  expect(await next()).toEqual({ entries: [{ id: "b-0", kind: "prompt", text: "And then" }] });
  put("a", [call({ status: "completed", output: "x" })]);
  expect(await next()).toEqual({ entries: [{ ...entry, output: "x", failed: false }] });
});

test("another session, the harness's own text and damaged parts are left out", async () => {
  await using home = new Home();
  const { put } = store(home);
  const { next } = follow(home);
  await next();
  put("a", [said("Elsewhere")], undefined, "ses_other");
  put("b", ["{", { type: "new" }, said("Hidden", { synthetic: true }), { type: "compaction" }], { role: "user" });
  expect(textsOf(await next())).toEqual(["Conversation compacted"]);
  put("c", [said("Summary")], { role: "assistant", summary: true });
  put("d", [], { role: "assistant", error: { name: "MessageAbortedError" } });
  expect(textsOf(await next())).toEqual(["Interrupted"]);
  expect((await follow(home, "' OR 1 --").next()).entries).toEqual([]);
});

test("an undone turn goes from the view", async () => {
  await using home = new Home();
  const { database } = store(home);
  const { next } = follow(home);
  await next();
  database.run(
    "UPDATE session SET revert = (SELECT json_object('messageID', message_id) FROM part WHERE data LIKE '%Thanks%')",
  );
  const page = await next();
  expect(page.reset).toBe(true);
  expect(textsOf(page).at(-1)).toStartWith("# Done");
});

test("a long session comes a page at a time, from its end", async () => {
  await using home = new Home();
  const { put } = store(home);
  const numbers = Array.from({ length: 70 }, (_, at) => `${at}`);
  for (const number of numbers) put(`m${number}`, [said(number)]);
  const { next, older } = follow(home);
  let page = await next();
  const texts = textsOf(page);
  expect(texts).toEqual(numbers.slice(40));
  while (page.older) {
    page = await older(page.older);
    texts.unshift(...textsOf(page));
  }
  expect(texts.slice(10)).toEqual(numbers);
});

test("a database in another place is found by asking OpenCode, once it is there", async () => {
  await using home = new Home();
  home.program("opencode", `echo ${home.at("data/opencode.db")}`);
  const { next } = follow(home);
  expect(await next()).toEqual({ entries: [], reset: true, older: null });
  store(home, "data");
  expect(textsOf(await next())).toContain("Thanks");
});

test("a query cannot write, and keeps to its limit", async () => {
  await using home = new Home();
  const path = store(home).database.filename;
  const run = (select: string) =>
    gather(machineOf(home).sqlite.select({ path, select, values: [], limit: 100 }, new AbortController().signal), 1e6);
  expect(`${await run("SELECT count(*) AS sessions FROM session")}`).toBe('[{"sessions":1}]');
  await expect(run("SELECT * FROM part")).rejects.toMatchObject({ code: "too_large" });
  await expect(run("DELETE FROM part")).rejects.toThrow();
  await expect(run(`VACUUM INTO '${home.at("copy")}'`)).rejects.toThrow();
  expect(existsSync(home.at("copy"))).toBe(false);
});

test("the plugin tells which session its own process shows", async () => {
  await using home = new Home();
  home.write(".cache/ovvi/made", "");
  const machine = machineOf(home);
  const [{ env, pin }, other] = [
    await opencode.launch(machine, { cwd: home.path }),
    await opencode.launch(machine, { cwd: home.path }),
  ];
  const host = home.write(
    "host.js",
    `const config = Bun.pathToFileURL(process.env.OPENCODE_TUI_CONFIG);
    const plugin = await import(new URL((await Bun.file(config).json()).plugin[0], config));
    const route = { current: { name: "session", params: { sessionID: "ses_mine" } } };
    plugin.default.tui({ route, state: { session: new Map() }, lifecycle: { onDispose() {} } });`,
  );
  const { pid } = home.spawn([process.execPath, host], { env }).child;
  const found = (pid: number, pin?: string) => opencode.discover(machine, { processes: [{ pid, argv: [] }] }, pin);
  expect(await until(() => found(pid, pin))).toBe("ses_mine");
  expect(await found(pid + 1, pin)).toBeUndefined();
  expect(await found(pid, other.pin)).toBeUndefined();
  expect(await found(pid)).toBeUndefined();
});

test("a dialog is told from the prompt and from a running turn", () => {
  expect(opencode.asks("  ┃                  Commands                    esc\n     Hi    Search")).toBe(true);
  expect(opencode.asks("   /tmp/home                    tab agents  ctrl+p commands")).toBe(false);
  expect(opencode.asks("   ⬝⬝⬝⬝■■■■   esc interrupt          tab agents")).toBe(false);
});
