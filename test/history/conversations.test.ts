import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { findConversations } from "../../src/history/conversations.ts";
import { LineReader } from "../../src/history/line-reader.ts";
import { AGENT_NAMES } from "../../src/protocol/agents.ts";
import { answerRecord } from "../support/agent.ts";
import { Home } from "../support/home.ts";
import { Repository } from "../support/repository.ts";
import { pastConversation } from "../support/tasks.ts";
import { until } from "../support/wait.ts";

const THREAD = "01a2d4fc-b909-78d0-ae82-a4df7b82fb0a";
const fixture = (name: string) => readFileSync(`${import.meta.dir}/../agents/fixtures/${name}`, "utf8");
const list = (home: Home, find?: string, limit = 50) => Array.fromAsync(findConversations({ find, limit }, home.env));

test("the recorded conversation of each agent is listed, and is found by its title's and its answer's words", async () => {
  await using home = new Home();
  home.env.CODEX_HOME = home.at("moved");
  home.write(`.claude/projects/p/${crypto.randomUUID()}.jsonl`, fixture("claude.jsonl"));
  home.write(`moved/sessions/2027/01/02/rollout-2027-01-02T06-01-01-${THREAD}.jsonl`, fixture("codex.jsonl"));
  home.write(
    "moved/session_index.jsonl",
    ["Old", "Zebra"].map((thread_name) => JSON.stringify({ id: THREAD, thread_name })).join("\n"),
  );
  home.write(`.pi/agent/sessions/--p--/2027-01-02T06-01-35-981Z_${crypto.randomUUID()}.jsonl`, fixture("pi.jsonl"));
  home.write(".gemini/tmp/p/chats/session-2027-01-02T06-01-86967862.jsonl", fixture("gemini.jsonl"));
  home.write(".gemini/tmp/p/.project_root", "/tmp/home/project");
  home.write(`.copilot/session-state/${THREAD.replace("0", "1")}/events.jsonl`, fixture("copilot.jsonl"));
  home.write(`.copilot/session-state/${THREAD.replace("0", "1")}/workspace.yaml`, "name: 'Yak: shaving'\n");
  home.write(`.copilot/session-state/${THREAD.replace("0", "1")}/inuse.${process.pid}.lock`, "");
  using database = new Database(home.write(".local/share/opencode/opencode.db", ""));
  database.run(fixture("opencode.sql"));
  const all = await list(home);
  const of = (name: string) => all.find(({ program }) => program === name);
  expect(of("copilot")).toMatchObject({ title: "Yak: shaving", runs: true });
  expect(of("gemini")).toMatchObject({ id: JSON.parse(fixture("gemini.jsonl").split("\n")[0]).sessionId, runs: false });
  expect([...new Set(all.map(({ program }) => program))].sort()).toEqual(AGENT_NAMES.toSorted());
  expect(all.find(({ program }) => program === "codex")).toMatchObject({ id: THREAD, title: "Zebra" });
  for (const { id, folder, title, text } of all) {
    expect(folder).toStartWith("/");
    const words = `${title.split(" ")[0]} ${/\w+/.exec(text)[0]}`.toUpperCase();
    expect((await list(home, words)).map(({ id }) => id)).toContain(id);
  }
  // These are in every record's own fields, and in the instructions for the model.
  for (const word of ["timestamp", "sessionId", "assistant"]) expect(await list(home, word)).toEqual([]);
});

test("OpenCode's conversation is listed although its only prompt looks like a command", async () => {
  await using home = new Home();
  using database = new Database(home.write(".local/share/opencode/opencode.db", ""));
  database.run(fixture("opencode.sql"));
  database.run("UPDATE part SET data = json_set(data, '$.text', '/tmp is full') WHERE data ->> 'type' = 'text'");
  expect(await list(home)).not.toEqual([]);
});

test("a conversation in the format of Codex 0.120 is listed and found, and a subagent's is not", async () => {
  await using home = new Home();
  function write(id: string, source: unknown) {
    const records = [
      { type: "session_meta", payload: { id, cwd: home.path, source } },
      { type: "event_msg", payload: { type: "user_message", message: "Old words", images: [] } },
      { type: "event_msg", payload: { type: "agent_message", message: "Old answer", phase: null } },
    ];
    home.write(
      `.codex/sessions/2026/04/01/rollout-x-${id}.jsonl`,
      records.map((one) => `${JSON.stringify(one)}\n`).join(""),
    );
  }
  write(THREAD, "cli");
  write(crypto.randomUUID(), { subagent: "review" });
  expect(await list(home, "answer")).toMatchObject([{ id: THREAD, title: "Old words", text: "Old answer" }]);
});

test("a thread of Codex is open for as long as its lock is held, and not for as long as the file stays", async () => {
  await using home = new Home();
  home.write(`.codex/sessions/2027/01/02/rollout-x-${THREAD}.jsonl`, fixture("codex.jsonl"));
  const holder = home.spawn([
    "perl",
    "-e",
    'open my $lock, "<", shift; flock $lock, 2; sleep 600',
    home.write(`.codex/thread-writer-locks/${THREAD}.lock`, ""),
  ]);
  await until(async () => (await list(home))[0].runs, "the lock");
  await holder.stop();
  expect((await list(home))[0].runs).toBe(false);
});

test("the newest come first, each with its name and its project, and without those in which nothing was said", async () => {
  await using home = new Home();
  const shop = new Repository(home, "shop");
  shop.commit();
  const padding = { type: "api-request", body: "x".repeat(700_000) };
  const named = [
    { type: "custom-title", customTitle: "Mine" },
    { type: "ai-title", aiTitle: "The model's" },
  ];
  pastConversation(home, shop.worktree("a"), ["Old", "First", padding, "Last", ...named], { age: 30, gitBranch: "a" });
  pastConversation(home, home.at("worktrees/shop/gone"), ["/clear", "", "Second\nline"], { age: 20 });
  pastConversation(home, home.path, ["/model"], { age: 10 });
  const running = pastConversation(home, home.path, ["Third"], { gitBranch: "HEAD" });
  home.write(".claude/sessions/1.json", JSON.stringify({ pid: process.pid, sessionId: running }));
  home.write(`.claude/projects/p/${crypto.randomUUID()}.jsonl`, '\0\0{"torn\n[1]\nnull\n');
  expect(await list(home)).toMatchObject([
    { title: "Third", runs: true, project: home.path, branch: undefined },
    { title: "Second line", runs: false, folderGone: true, repository: "shop" },
    { title: "Mine", text: "Last", folderGone: false, project: home.at("shop"), repository: "shop", branch: "a" },
  ]);
  expect(await list(home, undefined, 1)).toHaveLength(1);
});

test("a search wants every word, in any letter case and any turn, and takes no word for a pattern", async () => {
  await using home = new Home();
  const call = { type: "tool_use", id: "1", name: "Bash", input: { command: "psql -f 042_Users.sql" } };
  const turns = [
    "Fix the ÜBERSICHT",
    `${"so ".repeat(200_000)}use "a.*b" in C:\\dir, Привет`,
    { ...answerRecord(""), message: { content: [call] } },
  ];
  pastConversation(home, home.path, turns);
  const texts = async (words: string) => (await list(home, words)).map(({ text }) => text);
  for (const words of ["übersicht", "пРИВЕТ fix", '"a.*b"', "c:\\DIR", "042_users"])
    expect(await texts(words)).toHaveLength(1);
  for (const words of ["fix missing", "a.*c", "F.x", "("]) expect(await texts(words)).toEqual([]);
  expect((await texts("привет"))[0]).toMatch(/^….*so use "a\.\*b" in C:\\dir, Привет$/);
});

test("one agent's damaged store hides no other's conversations, and is reported", async () => {
  await using home = new Home();
  pastConversation(home, home.path, ["Kept"]);
  home.write(".local/share/opencode/opencode.db", "not a database ".repeat(99));
  const found = findConversations({ limit: 5 }, home.env);
  expect((await found.next()).value.title).toBe("Kept");
  expect(await found.next().catch(String)).toContain("opencode's conversations cannot be read");
});

test("lines of any length are read whole, wherever a buffer ends", async () => {
  await using home = new Home();
  const sizes = [0, 1, 511, 512, 262_142, 262_143, 262_144, 3, 900_000, 70_000, 5];
  const lines = sizes.flatMap((size, at) => [`${at}`.padEnd(size, "k"), "skip".padEnd(size, "s")]);
  const path = home.write("lines", `${lines.join("\n")}\ntorn`);
  for (const from of [0, 1]) {
    const read = [];
    new LineReader(/^skip/).lines(path, from, (line) => read.push(line.toString()) < 0);
    expect(Bun.hash(read.join())).toBe(
      Bun.hash(
        lines
          .filter((line) => !line.startsWith("skip"))
          .slice(from)
          .join(),
      ),
    );
  }
});
