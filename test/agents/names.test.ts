import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import { existsSync, rmSync, symlinkSync } from "node:fs";
import { choicesOf } from "../../src/agents/messages/choices.ts";
import { summarize } from "../../src/attention/digest.ts";
import { AgentLog } from "../../src/client/agent-log.ts";
import { MAX_NAMES } from "../../src/machine/agents.ts";
import { logName } from "../../src/protocol/agent-log.ts";
import { paneWords } from "../../src/session/herdr/snapshot.ts";
import { InProcess } from "../support/in-process.ts";
import { pushServer } from "../support/push-server.ts";
import { Repository } from "../support/repository.ts";
import { startTmux, tmuxTest } from "../support/tmux.ts";
import { until } from "../support/wait.ts";

let home: InProcess;
beforeEach(async () => {
  home = await InProcess.start();
});
afterEach(() => home[Symbol.asyncDispose]());

const all = (listener = home) => listener.services.agents.all();
const rename = (title: string, agent = all()[0]) => home.services.agents.descriptions.rename(agent, title);
const titled = (listener: InProcess, title?: string) =>
  until(() => all(listener).some((one) => one.title === title), `the title ${title}`);
const nameFiles = () => home.list(".cache/ovvi/agents").filter((file) => file.endsWith(".name"));

function transcript(session_id: string, aiTitle: string) {
  const transcript_path = home.write(`${session_id}.jsonl`, `${JSON.stringify({ type: "ai-title", aiTitle })}\n`);
  return { session_id, transcript_path };
}

describe("a name that the person gives", () => {
  beforeEach(async () => {
    await home.hook("UserPromptSubmit", { prompt: "Fix it" });
    await titled(home, "Fix it");
  });

  test("reaches every listener, outlasts the log's older lines, and can be taken back", async () => {
    await rename(`  Retries,\nagain ${"x".repeat(500)}`);
    const title = `Retries, again ${"x".repeat(104)}…`;
    expect(all()).toMatchObject([{ title }]);
    await rename("Retries");
    for (let n = 0; n < 40; n++) await home.hook("UserPromptSubmit", { prompt: "Fix it", padding: "x".repeat(2000) });
    const other = await home.beside();
    await titled(other, "Retries");
    await rename(" ");
    await Promise.all([titled(home, "Fix it"), titled(other, "Fix it")]);
  });

  test("shows before its machine is heard again, and is written back after a cleared cache", async () => {
    await rename("Retries");
    home.crash();
    rmSync(home.at(".cache/ovvi"), { recursive: true });
    const listening = home.listen();
    expect(all()).toMatchObject([{ title: "Retries" }]);
    await listening;
    await until(() => nameFiles().length === 1);
    await titled(await home.beside(), "Retries");
  });

  test("is not read from a sandbox, nor given to a sandbox's agent of the same session", async () => {
    await rename("Retries");
    const [file] = nameFiles();
    await rename("");
    home.write(`.cache/ovvi/sandbox/${file}`, JSON.stringify({ key: file.split(".")[0], title: "Forged" }));
    const event = { hook_event_name: "UserPromptSubmit", session_id: "one", prompt: "Confined" };
    new AgentLog(home.path, "sandbox", logName("claude", "one")).append({
      id: "a",
      turns: true,
      program: "claude",
      event,
    });
    await titled(home, "Confined");
    expect(all().map(({ title }) => title)).toEqual(["Fix it", "Confined"]);
    await rename("Mine");
    expect(all().map(({ title }) => title)).toEqual(["Mine", "Confined"]);
  });

  test("takes the place of the oldest on a machine that has too many", async () => {
    for (let n = 0; n < MAX_NAMES; n++) home.write(`.cache/ovvi/agents/${String(n).padStart(12, "0")}.name`, "{}");
    await rename("Newest");
    expect(nameFiles()).toHaveLength(MAX_NAMES);
    await titled(await home.beside(), "Newest", true);
  });
});

tmuxTest(
  "an agent without hooks keeps its name while it runs, and hands it to its first conversation alone",
  async () => {
    const tmux = await startTmux(home);
    symlinkSync(process.execPath, home.at("codex"));
    home.window();
    const start = async () => {
      await tmux.run("send-keys", `${home.at("codex")} -e "await Bun.sleep(6e5)"`, "Enter");
      await until(() => all()[0]?.program === "codex", "the agent");
    };
    await home.call(["notify", "Here"], { env: tmux.inPane() });
    await start();
    await rename("First");
    expect(all()).toMatchObject([{ title: "First" }]);
    await tmux.run("send-keys", "C-c");
    await start();
    await titled(home, undefined);

    await rename("Second");
    const ring = { pane: "desk", tmux: `${tmux.socket},${tmux.pid},%0` };
    const tell = (session_id: string, hook_event_name: string) =>
      new AgentLog(home.path, "rpc", logName("codex", session_id)).append({
        id: crypto.randomUUID(),
        program: "codex",
        ring,
        event: { hook_event_name, session_id },
      });
    tell("one", "SessionStart");
    await until(() => nameFiles().some((file) => home.read(`.cache/ovvi/agents/${file}`).includes('"title":""')));
    expect(all()).toMatchObject([{ title: "Second" }]);
    tell("one", "SessionEnd");
    tell("two", "SessionStart");
    await titled(home, undefined);
  },
);

describe("with no window open", () => {
  test("three agents in three worktrees are told apart in banners, pushes, the inbox and the choices", async () => {
    const phone = pushServer(home);
    home.config(`${phone.setting}window.origin = "https://box.example"\n`);
    const shop = new Repository(home, "shop");
    shop.commit({ "src/a.ts": "" });
    const [one, two, three] = ["a", "b", "c"].map((name) => {
      shop.git("worktree", "add", "-qb", `try/${name}`, `../${name}`);
      return { ...transcript(name, "Back off"), cwd: home.at(`${name}/src`) };
    });
    home.program("git", 'touch "$HOME/git-ran"');
    const as = (id: string) => ({ env: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: id } });
    await home.hook("Stop", { ...one, last_assistant_message: "## Done\n\n**All** `tests` pass." });
    const allowed = home.hook("PermissionRequest", {
      ...two,
      tool_name: "Bash",
      tool_input: { command: "rm *a* `b`" },
    });
    await home.hook("SessionStart", three);
    await until(() => all().length === 3);
    const asked = home.call(["ask", "Ship?"], as("c"));
    await home.call(["notify", "Built"], as("c"));

    const rest = (name: string) => `shop · try/${name} · claude on ${home.machine.name}`;
    const wanted = [
      { title: '"Back off" asks', body: "Ship?", source: rest("c") },
      { title: '"Back off" finished', body: "Done\nAll tests pass.", source: rest("a") },
      { title: '"Back off" needs you', body: "rm *a* `b`", source: rest("b") },
      { title: "Built", body: "", source: `Back off · ${rest("c")}` },
    ];
    const sorted = <Told extends { title: string }>(told: Told[]) =>
      told.toSorted((a, b) => (a.title < b.title ? -1 : 1));
    await until(() => home.notified.length === 4);
    expect(sorted(home.notified)).toEqual(wanted);
    expect(sorted(home.store.inbox.all())).toMatchObject([wanted[1], wanted[3]]);
    await until(() => phone.pushes.length === 4, "the pushes", 20_000);
    expect(sorted(phone.pushes)).toMatchObject(
      wanted.map(({ title, body, source }) => ({ title, body: `${body}\n${source}`.trim() })),
    );
    const done = all().find(({ state }) => state === "done");
    expect(sorted(phone.pushes)[1].click).toBe(`https://box.example/#agent=${done.id}`);
    expect(done.text).toBe("## Done\n\n**All** `tests` pass.");
    const choices = choicesOf(all().map((agent) => ({ ...agent, channel: { kind: "keys" } })));
    expect(choices.map(({ name }) => name).sort()).toEqual([..."abc"].map((name) => `Back off · ${rest(name)}`));
    expect(existsSync(home.at("git-ran"))).toBe(false);
    for (const { id } of home.services.pending.open()) home.services.pending.answer(id, null);
    await Promise.all([allowed, asked]);
  });

  test("two agents of one name also say where each runs", async () => {
    for (const name of ["a", "b"]) await home.hook("SessionStart", { session_id: name, cwd: `/${name}/shop` });
    await until(() => all().length === 2);
    await home.hook("Stop", { session_id: "b", cwd: "/b/shop" });
    expect((await until(() => home.notified[0])).source).toBe(`shop · claude on ${home.machine.name} · /b/shop`);
  });
});

test("a summary of several agents names each, and is not credited to the last", () => {
  const from = (source: string) => ({ sender: { source, agentId: source, machine: "box" }, title: "Done", body: "" });
  expect(summarize([from("a"), from("b")])).toMatchObject({
    body: "Done (a)\nDone (b)",
    sender: { source: "box", agentId: undefined },
  });
});

test("a long last message keeps its lines, and says that it is cut", async () => {
  const message = "A line of the message.\n".repeat(250);
  await home.hook("Stop", { last_assistant_message: message });
  await home.shows(["done", message]);
  expect(all()[0].cut).toBeUndefined();
  await home.hook("Stop", { last_assistant_message: message.repeat(2) });
  await home.shows(["done", `${message.repeat(2).slice(0, 5999)}…`]);
  expect(all()[0].cut).toBe(true);
});

test("each of herdr's panes has words of its own, and no id", () => {
  const space = (id: string, label: string, tabs: [string, number][]) => ({
    id,
    label,
    tabs: tabs.map(([label, count], at) => {
      const tab = `${id}:t${at}`;
      return {
        id: tab,
        label,
        panes: Array.from({ length: count }, (_, n) => ({ id: `${tab}p${n}`, tab, space: id })),
      };
    }),
  });
  const spaces = [
    space("w1", "shop", [["1", 1]]),
    space("w2", "shop", [
      ["fix", 2],
      ["fix", 1],
    ]),
  ];
  const panes = spaces.flatMap(({ tabs }) => tabs.flatMap(({ panes }) => panes));
  expect(panes.map((pane) => paneWords(spaces, pane))).toEqual([
    "workspace shop",
    "workspace shop (2), tab fix, pane 1",
    "workspace shop (2), tab fix, pane 2",
    "workspace shop (2), tab fix (2)",
  ]);
});

test("100 agents in 20 repositories are named in a few updates, a switch of branch shows, and git never runs", async () => {
  const repositories = Array.from({ length: 20 }, (_, n) => new Repository(home, `repo${n}`));
  for (let n = 0; n < 100; n++) {
    home.write(`repo${n % 20}/part${n}/a.ts`, "");
    await home.hook("SessionStart", { ...transcript(`s${n}`, `Task ${n}`), cwd: home.at(`repo${n % 20}/part${n}`) });
  }
  await until(() => all().length === 100);
  home.program("git", 'touch "$HOME/git-ran"');
  const launched: string[] = [];
  const { run } = home.machine.process;
  home.machine.process.run = (launch, ...rest) => {
    launched.push(launch.argv.join(" "));
    return run(launch, ...rest);
  };
  let updates = 0;
  home.services.agents.changes.listen(() => updates++, home.listener.stopping);
  const began = performance.now();
  // A visible window would also have each branch's changes counted.
  home.window({ visible: false });
  await until(() => all().every(({ folder, repository }) => folder.includes(`/${repository}/`)), "the repositories");
  await until(() => all().every(({ title, branch }) => title && branch === "main"), "the titles");
  expect(updates).toBeLessThan(4 + (performance.now() - began) / 500);

  rmSync(home.at(".local/bin/git"));
  repositories[7].git("switch", "-qc", "other");
  home.program("git", 'touch "$HOME/git-ran"');
  const before = launched.length;
  await until(() => all().filter(({ branch }) => branch === "other").length === 5, "the new branch");
  expect(launched.slice(before)).toEqual([]);
  expect([launched.filter((line) => /\bgit\b/.test(line)), existsSync(home.at("git-ran"))]).toEqual([[], false]);
});
