import { expect, test } from "bun:test";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { paneSeat } from "../../../src/agents/seats.ts";
import { findAgents } from "../../../src/session/tmux/foreground.ts";
import { OVVI } from "../../support/home.ts";
import { InProcess } from "../../support/in-process.ts";
import { startTmux, tmuxTest } from "../../support/tmux.ts";
import { until } from "../../support/wait.ts";

/** Draws a link and Claude Code's input box, and keeps what is typed. tmux knows it only as its interpreter. */
const AGENT = `process.stdin.setRawMode(true);
process.stdout.write("\\x1b[?2004h\\x1b[2J\\x1b[H\\x1b]8;;https://example.com/\\x1b\\\\a link\\x1b]8;;\\x1b\\\\\\r\\n────────────────────\\r\\n❯ \\r\\n────────────────────\\r\\n");
process.stdin.on("data", (keys) => require("node:fs").appendFileSync(process.env.HOME + "/typed", keys));`;

tmuxTest("`agent` starts one beside the asker and takes no focus; its hooks then give its state", async () => {
  await using home = await InProcess.start();
  home.write(".local/bin/claude", `#!${home.at("node")}\n${AGENT}`, 0o755);
  symlinkSync(process.execPath, home.at("node"));
  const tmux = await startTmux(home);
  const cwd = home.at("#{pid} #(x) ##[y]");
  mkdirSync(cwd);
  const call = (...argv: string[]) => home.call(argv, { cwd, env: tmux.inPane() });
  expect(await call("agent", "claude", "--down")).toEqual({ code: 0, agent: "claude", pane: "%1", folder: cwd });
  await tmux.shows("❯", "%1");
  expect(await tmux.run("list-panes", "-F", "#{pane_id} #{pane_active} #{pane_left}")).toBe("%0 1 0\n%1 0 0");
  expect(await call("view", "%1", "tui")).toMatchObject({ code: 0, view: "tui" });
  expect(await call("card", "%1")).toMatchObject({ kind: "agent", agent: "claude", arg: cwd, chat: true, view: "tui" });
  expect((await call("chat", "%0")).error.code).toBe("self");

  const { sessionIndex, agents, messages } = home.services;
  const target = () => sessionIndex.panes().find(({ pane }) => pane.id === "%1");
  expect((await agents.look(target())).state).toBe("idle");
  const sent = await messages.send({ id: crypto.randomUUID(), agent: agents.inPane(target()).id, text: "one\ntwo" });
  await until(() => messages.view(sent).state === "delivered");
  expect(home.read("typed")).toBe("\x1b[200~one\rtwo\x1b[201~\r");

  const [{ pid }] = (await target().session.controls.foreground("%1")).processes;
  const event = { hook_event_name: "UserPromptSubmit", session_id: crypto.randomUUID(), cwd, prompt: "one" };
  const input = Buffer.from(JSON.stringify(event));
  await home.call(["agent-event", "claude", "--pid", `${pid}`], { input, env: tmux.inPane("%1") });
  await home.shows(["working", "one"]);
  expect(await agents.conversation(target())).toBe(event.session_id);
});

tmuxTest("with no hooks, the screen gives an agent's state, in Home as in its chat", async () => {
  await using home = await InProcess.start();
  const box = `${"─".repeat(20)}\n❯ \n${"─".repeat(20)}\n`;
  const show = (screen: string) => home.write("screen", `\x1b[2J\x1b[H${screen}`);
  show(`● It says (esc to interrupt) there.\n  esc to interrupt\n${box}  ? for shortcuts`);
  symlinkSync(process.execPath, home.at("claude"));
  const loop = `for (let drawn; ; await Bun.sleep(50)) {
    const screen = await Bun.file("${home.at("screen")}").text();
    if (screen !== drawn) process.stdout.write((drawn = screen));
  }`;
  const tmux = await startTmux(home);
  await tmux.run("new-window", "-d", home.at("claude"), "-e", loop);
  home.window();
  await home.shows(["idle", ""]);
  show("Do you want to proceed?\n ❯ 1. Yes\n   2. No\nEsc to cancel");
  await home.shows(["needs_you", ""]);
  const target = home.services.sessionIndex.panes().find(({ pane }) => pane.agent);
  for (const screen of [`${box}  esc to interrupt`, `✽ Cascading… (1s · ↓ 10 tokens)\n     ◐ medium\n${box}`]) {
    show(`${screen}\n${screen.length}`);
    await tmux.shows(`${screen.length}`, "%1");
    expect((await home.services.agents.look(target)).state).toBe("working");
  }
});

tmuxTest("a call is credited to the pane that it runs in, or to none, whatever TMUX_PANE says", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home);
  const notify = (title: string) => `TMUX=${tmux.inPane().TMUX} TMUX_PANE=%0 ${OVVI} notify ${title}`;
  await tmux.run("new-window", "-d", `${notify("inside")}; sleep 9`);
  await until(() => home.store.inbox.all().length === 1);
  const terminal = { cols: 80, rows: 24, data() {} };
  await Bun.spawn(["sh", "-c", notify("outside")], { env: home.env, terminal }).exited;
  expect(home.store.inbox.all()).toMatchObject([
    { title: "inside", pane: "%1" },
    { title: "outside", pane: "desk" },
  ]);
});

tmuxTest("Claude Code is recognised in a file that is named by its version, or `claude.exe`", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home);
  const waits = 'console.log("ready"); await Bun.stdin.text()';
  for (const file of ["claude/versions/2.1.34", "npm/claude.exe", "other/2.1.34"]) {
    mkdirSync(dirname(home.at(file)), { recursive: true });
    symlinkSync(process.execPath, home.at(file));
    const pane = await tmux.run("new-window", "-dPF", "#{pane_id}", home.at(file), "-e", waits);
    await tmux.shows("ready", pane);
  }
  home.window();
  const panes = await until(() => {
    const found = home.services.sessionIndex.panes().filter(({ session }) => session.kind === "tmux");
    return found.length > 0 && found;
  }, "tmux");
  expect(panes.map(({ pane }) => pane.agent)).toEqual([undefined, "claude", "claude", undefined]);
});

test.each([
  ["2.1.34", "claude"],
  ["codex-aarch64-a", "codex"],
  ["codex-x86_64-ap", "codex"],
  ["bun.exe", "pi"],
])("where tmux gives the file %s, as on macOS, the word that started it names %s", async (file, agent) => {
  await using home = await InProcess.start();
  home.program("ps", `echo 'ttys003 40 40 41 -zsh'; echo 'ttys003 41 41 41 ${agent} --resume'`);
  const pane = { pane_id: "%3", pane_tty: "/dev/ttys003", pane_current_command: file };
  expect(await findAgents(home.machine, [pane])).toEqual(new Map([["%3", agent]]));
});

tmuxTest("`reveal`, `float` and `shown` take tmux's panes", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home);
  await tmux.run("new-window", "-d", "sh");
  const call = (...argv: string[]) => home.call(argv, { env: tmux.inPane() });
  expect(await call("reveal", "%1")).toEqual({ code: 0, pane: "%1", shown: false });
  const [{ name }] = home.services.sessionIndex.sessionsOf("local").all();
  const at = { machine: "local", session: name, pane: "%0" };
  const events = home.window({ panes: [at] });
  expect(await call("reveal", "%0")).toEqual({ code: 0, pane: "%0", shown: true });
  expect(events).toContainEqual({ type: "flash", at });
  expect(await call("float", "%1")).toMatchObject({ code: 0, floating: true });
  expect(await call("shown")).toEqual({ code: 0, shown: ["%0"], floating: ["%1"], windows: 1 });
});

/** Shows what is pasted or typed in its box, and keeps each line that Enter sends. Ctrl+Z suspends it. */
const ECHOING = `let box = "";
const draw = () => (process.stdin.setRawMode(true), process.stdout.write("\\x1b[2J\\x1b[H" + ["", "❯ " + box, ""].join("\\r\\n" + "─".repeat(20) + "\\r\\n")));
process.on("SIGCONT", draw).stdin.on("data", (keys) => {
  if (keys[0] === 26) return process.stdin.setRawMode(false), process.kill(process.pid, "SIGSTOP");
  if (keys[0] === 13) require("node:fs").appendFileSync(process.env.HOME + "/sent", box + "\\n");
  box = keys[0] === 13 || keys[0] === 21 ? "" : box + keys;
  draw();
});
draw();`;

tmuxTest(
  "Enter is not pressed if the person types or suspends the agent meanwhile, and no shell is sent to",
  async () => {
    await using home = await InProcess.start();
    home.write(".local/bin/claude", `#!${home.at("node")}\n${ECHOING}`, 0o755);
    symlinkSync(process.execPath, home.at("node"));
    const tmux = await startTmux(home);
    await tmux.run("send-keys", "claude", "Enter");
    await tmux.shows("❯");
    const { messages, agents, coverage, sessionIndex } = home.services;
    await coverage.survey();
    const [{ id: agent, pane }] = agents.all();
    const { controls } = sessionIndex.find(pane).session;
    const { paste } = controls;
    async function sendDuring(text: string, ...keys: string[][]) {
      controls.paste = async (...given) => {
        await paste(...given);
        for (const some of keys) await Bun.sleep(50).then(() => tmux.run("send-keys", ...some));
      };
      const sent = await messages.send({ id: crypto.randomUUID(), agent, text });
      await until(() => messages.view(sent).state === "unsure");
    }
    await sendDuring("merged", ["zz"]);
    await tmux.run("send-keys", "C-u");
    await sendDuring("suspended", ["C-z"], ["touch half"]);
    await expect(messages.send({ id: crypto.randomUUID(), agent, text: "touch ran" })).rejects.toThrow("has quit");
    expect([home.read("sent"), home.list(".").includes("half")]).toEqual(["", false]);
  },
);

tmuxTest("a conversation that is resumed in another pane is never shown in its old one", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home);
  await tmux.run("new-window", "-d", "sh");
  const { agents } = home.services;
  async function report(hook_event_name: string, pane: string) {
    const input = Buffer.from(JSON.stringify({ hook_event_name, session_id: "one", cwd: home.path }));
    const pid = await tmux.run("display-message", "-p", "-t", pane, "#{pane_pid}");
    await home.call(["agent-event", "claude", "--pid", pid], { input, env: tmux.inPane(pane) });
  }
  await report("SessionStart", "%0");
  await home.shows(["idle", ""]);
  await report("SessionEnd", "%0");
  await home.shows();
  const panes = new Set();
  agents.changes.listen(() => agents.all().map(({ pane }) => panes.add(pane.pane)), new AbortController().signal);
  await report("SessionStart", "%1");
  const { seat, pane } = await until(() => agents.all().find(({ pane }) => pane.pane === "%1"));
  expect([[...panes], seat]).toEqual([["%1"], paneSeat(pane, "claude")]);
});

tmuxTest("a message that is being typed is still sent when its agent's first hook comes meanwhile", async () => {
  await using home = await InProcess.start();
  home.write(".local/bin/claude", `#!${home.at("node")}\n${AGENT}`, 0o755);
  symlinkSync(process.execPath, home.at("node"));
  const tmux = await startTmux(home);
  await home.call(["agent", "claude"], { env: tmux.inPane() });
  await tmux.shows("❯", "%1");
  const { sessionIndex, agents, messages, coverage } = home.services;
  await coverage.survey();
  const target = sessionIndex.panes().find(({ pane }) => pane.id === "%1");
  const { controls } = target.session;
  const [{ paste }, [{ pid }]] = [controls, (await controls.foreground("%1")).processes];
  controls.paste = async (pane, text) => {
    await paste(pane, text);
    const event = { hook_event_name: "SessionStart", session_id: agents.chats.of(target).pin, cwd: home.path };
    await home.call(["agent-event", "claude", "--pid", `${pid}`], {
      input: Buffer.from(JSON.stringify(event)),
      env: tmux.inPane("%1"),
    });
    await until(() => agents.hookedIn(target));
  };
  const sent = await messages.send({ id: crypto.randomUUID(), agent: agents.inPane(target).id, text: "one" });
  await until(() => ["delivered", "unsure"].includes(messages.outboxes.find(sent).state));
  expect(home.read("typed")).toBe("\x1b[200~one\x1b[201~\r");
});
