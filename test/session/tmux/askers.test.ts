import { expect } from "bun:test";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { panesOf } from "../../../src/session/session.ts";
import { InProcess } from "../../support/in-process.ts";
import { testIf } from "../../support/needs.ts";
import { ON_MAC, THIS_MACHINE } from "../../support/system.ts";
import { PROGRAM, startTmux, tmuxTest } from "../../support/tmux.ts";
import { until } from "../../support/wait.ts";

const sessionsOf = (home: InProcess) => home.services.sessionIndex.sessionsOf("local").all();
const tmuxOf = (home: InProcess) => sessionsOf(home).filter(({ kind }) => kind === "tmux");

/** Whom a notification from that environment names. */
async function sender(home: InProcess, env: object, options = {}) {
  // A folder of its own spares it the rate limit.
  const caller = { ...options, cwd: `/${crypto.randomUUID()}`, env: { ...env, CLAUDECODE: "1" } };
  expect((await home.call(["notify", "Done"], caller)).code).toBe(0);
  return home.store.inbox.latest(1)[0].source;
}

tmuxTest("a caller in tmux is named by its window, and its cards are on the desk beside its pane", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home, { name: "other" });
  await tmux.run("new-window", "-d", "-t", "work:3", "-n", "retries", "sh");
  expect(await sender(home, tmux.inPane("%1"))).toBe(`claude on ${THIS_MACHINE} · work:3 retries`);

  const caller = { env: tmux.inPane("%1") };
  expect(await home.call(["open", home.write("plan.md", "# Plan")], caller)).toMatchObject({ code: 0, pane: "desk:1" });
  const [session, desk] = sessionsOf(home);
  expect(desk.spaces[0].tabs[0].beside).toEqual({ machine: "local", session: session.name, pane: "%1" });
  expect(await home.call(["card", "%0"], caller)).toMatchObject({ kind: "terminal", pane: "%0", arg: home.path });
  expect((await home.call(["card", "%9"], caller)).error.code).toBe("pane_not_found");
});

tmuxTest("panes with one id on two servers have their own cards, and their own limit on notifications", async () => {
  await using home = await InProcess.start();
  const servers = [await startTmux(home), await startTmux(home, { name: "other" })];
  for (const tmux of servers) expect((await home.call(["notify", "Done"], { env: tmux.inPane() })).code).toBe(0);
  for (const tmux of servers) await home.call(["open", home.write(`${tmux.pid}.md`, "# Plan")], { env: tmux.inPane() });
  const desk = sessionsOf(home).find(({ kind }) => kind === "desk");
  expect(desk.spaces[0].tabs.map(({ beside }) => beside.session)).toEqual(tmuxOf(home).map(({ name }) => name));
});

tmuxTest("a window lists sessions, windows and splits, whose names stay text", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home);
  await tmux.run("split-window", "-h", "-l", "19", "sh", ";", "resize-pane", "-Z");
  await tmux.run("new-session", "-d", "-s", "play", "-n", `"é' ##{pid} ##(touch ran)`, "sh");
  // It shares the windows of `work`.
  await tmux.run("new-session", "-d", "-s", "zgroup", "-t", "work");
  expect(tmuxOf(home)).toEqual([]);
  home.window();
  const session = await until(() => tmuxOf(home)[0], "tmux");
  expect(session.spaces.map(({ label }) => label)).toEqual(["play", "work"]);
  expect(session.spaces[0].tabs[0].label).toMatch(/^0 "é' #+\{pid\} #+\(touch ran\)$/);
  expect(session.spaces[1].tabs[0].panes.map(({ id, rect }) => [id, rect])).toEqual([
    ["%0", { x: 0, y: 0, width: 61 / 81, height: 1 }],
    ["%1", { x: 61 / 81, y: 0, width: 20 / 81, height: 1 }],
  ]);
  expect(session.describePane(panesOf(session)[2])).toBe("work:0.1 first");
  expect(home.list(".")).not.toContain("ran");
});

tmuxTest("folders, names and titles read as they were written", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home);
  // APFS refuses a name with a character that its Unicode does not have.
  const unknown = ON_MAC ? "" : "\u0378\u{1fae9}";
  const folders = ["a$b", "a\\$b", "a\\\\b\\", "\\033\\r\\n", "\x1b\r\n\t\x7f", `é$_${unknown}`].map((name) =>
    home.at(name),
  );
  for (const folder of folders) {
    mkdirSync(folder);
    await tmux.run("new-window", "-d", "-c", folder, "echo ready; exec cat");
  }
  for (const at of folders.keys()) await tmux.shows("ready", `%${at + 1}`);
  const name = "a$b c\\d";
  await tmux.run("rename-window", "-t", "%0", name, ";", "select-pane", "-t", "%0", "-T", name);
  await tmux.run("rename-session", name);
  home.window();
  const session = await until(() => tmuxOf(home)[0], "tmux");
  const [first, ...others] = panesOf(session);
  expect(others.map(({ cwd }) => cwd)).toEqual(folders);
  expect([first.title, session.describePane(first)]).toEqual([name, `${name}:0 ${name}`]);
});

tmuxTest("a sandbox's ring is believed only about a server that the listener finds by itself", async () => {
  await using home = await InProcess.start();
  const [usual, other] = [await startTmux(home), await startTmux(home, { name: "other" })];
  const confined = { mailboxes: ["sandbox"] };
  expect(await sender(home, other.inPane(), confined)).not.toContain("work:0");
  expect(home.read("tmux-calls")).toContain(usual.socket);
  expect(home.read("tmux-calls")).not.toContain(other.socket);
  expect(await sender(home, usual.inPane(), confined)).toContain("work:0 first");
  expect(await sender(home, other.inPane())).toContain("work:0 first");
  expect(home.read("tmux-calls")).toContain(other.socket);
});

tmuxTest("a link in the default server's place leads the search nowhere", async () => {
  await using home = await InProcess.start();
  const other = await startTmux(home, { name: "other" });
  symlinkSync(other.socket, join(dirname(other.socket), "default"));
  expect(await sender(home, other.inPane(), { mailboxes: ["sandbox"] })).not.toContain("work:0");
  expect(await sender(home, other.inPane())).toContain("work:0");
});

tmuxTest("a caller from before a restart of tmux is not taken for the new pane with its id", async () => {
  await using home = await InProcess.start();
  const before = await startTmux(home);
  expect(await sender(home, before.inPane())).toContain("work:0");
  const [old] = tmuxOf(home);
  await before.stop();
  const after = await startTmux(home);
  await expect(old.close("%0")).rejects.toThrow("has exited");
  expect(await sender(home, after.inPane())).toContain("work:0");
  expect(await sender(home, before.inPane())).not.toContain("work:0");
  expect(tmuxOf(home)).toHaveLength(1);
  expect(tmuxOf(home)[0].name).not.toBe(old.name);
});

tmuxTest("`tmux = false` turns it off, with no restart", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home);
  expect(await sender(home, tmux.inPane())).toContain("work:0");
  home.config("tmux = false");
  expect(await sender(home, tmux.inPane())).not.toContain("work:0");
  expect(tmuxOf(home)).toEqual([]);
  expect((await home.call(["card", "%0"])).error.message).toContain("tmux = false");
});

tmuxTest("the person's client is attended where they type, and `focus` switches it", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home);
  await tmux.run("new-session", "-d", "-s", "play", "sh", ";", "split-window", "-d", "-t", "play", "sh");
  await sender(home, tmux.inPane());
  const [session] = tmuxOf(home);
  expect(await session.isAttended("%0")).toBe(false);
  await expect(session.focus("%2")).rejects.toThrow("No terminal is attached");
  await tmux.attach();
  expect([await session.isAttended("%0"), await session.isAttended("%2")]).toEqual([true, false]);
  await session.focus("%2");
  expect(await tmux.run("list-clients", "-F", "#{session_name} #{pane_id}")).toBe("play %2");
});

tmuxTest("a call from a frozen tmux is still served, as from the desk", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home);
  process.kill(tmux.pid, "SIGSTOP");
  home.defer(() => process.kill(tmux.pid, "SIGCONT"));
  expect(await sender(home, tmux.inPane())).toStartWith(`claude on ${THIS_MACHINE} · /`);
});

tmuxTest("a tmux that has answered is waited for, when a busy machine takes long over the rest", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home);
  symlinkSync(process.execPath, home.at("node"));
  await tmux.run("new-window", "-d", "-t", "work:3", "-n", "script", home.at("node"), "-e", "await Bun.stdin.text()");
  await until(
    async () => /^(node|bun)/.test(await tmux.run("display", "-pt", "%1", "#{pane_current_command}")),
    "the script",
  );
  // A pane that runs an interpreter is looked up with `ps`, after tmux has listed it.
  home.program("ps", `sleep 1.2; exec ${Bun.which("ps")} "$@"`);
  expect(await sender(home, tmux.inPane("%1"))).toContain("work:3 script");
  // By now that listing is old, so the server is read again.
  expect(await sender(home, tmux.inPane("%1"))).toContain("work:3 script");
});

tmuxTest("a call is still taken in time when tmux freezes after its first answer", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home);
  home.defer(() => process.kill(tmux.pid, "SIGCONT"));
  const freezeOnce = `mkdir "$HOME/frozen" 2>/dev/null && kill -STOP ${tmux.pid}`;
  home.program("tmux", `case "$*" in *source-file*) ${freezeOnce};; esac; exec ${PROGRAM} "$@"`);
  expect(await sender(home, tmux.inPane())).toStartWith(`claude on ${THIS_MACHINE} · /`);
});

testIf(process.platform === "linux" && Bun.which("tmux") !== null, "Linux, tmux")(
  "a server that refuses the tmux on the PATH is reached with its own program, but not on a sandbox's word",
  async () => {
    await using home = await InProcess.start();
    const tmux = await startTmux(home);
    home.program("tmux", "echo 'server exited unexpectedly' >&2; exit 1");
    expect(await sender(home, tmux.inPane(), { mailboxes: ["sandbox"] })).not.toContain("work:0");
    expect(await sender(home, tmux.inPane())).toContain("work:0");
  },
);
