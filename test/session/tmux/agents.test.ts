import { expect, test } from "bun:test";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { readInputState } from "../../../src/agents/input-state.ts";
import { findAgents } from "../../../src/session/tmux/foreground.ts";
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
  expect(await call("agent", "claude", "--down")).toEqual({ code: 0, agent: "claude", pane: "%1" });
  await tmux.shows("❯", "%1");
  expect(await tmux.run("list-panes", "-F", "#{pane_id} #{pane_active} #{pane_left}")).toBe("%0 1 0\n%1 0 0");
  expect(await call("view", "%1", "tui")).toMatchObject({ code: 0, view: "tui" });
  expect(await call("card", "%1")).toMatchObject({ kind: "agent", agent: "claude", arg: cwd, chat: true, view: "tui" });
  expect((await call("chat", "%0")).error.code).toBe("self");

  const { sessionIndex, chats, keyboards } = home.services;
  const target = () => sessionIndex.panes().find(({ pane }) => pane.id === "%1");
  expect(await readInputState(target(), chats)).toBe("idle");
  await keyboards.sendPrompt(target(), "one\ntwo");
  expect(home.read("typed")).toBe("\x1b[200~one\rtwo\x1b[201~\r");

  const event = { hook_event_name: "UserPromptSubmit", session_id: crypto.randomUUID(), cwd, prompt: "one" };
  const input = Buffer.from(JSON.stringify(event));
  await home.call(["agent-event", "claude"], { input, env: tmux.inPane("%1") });
  await until(() => target().pane.status === "working", "the hook's state");
  expect(await chats.conversation(target())).toBe(event.session_id);
});

tmuxTest("Claude Code is recognised in a file that is named by its version, or `claude.exe`", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home);
  for (const file of ["claude/versions/2.1.34", "npm/claude.exe", "other/2.1.34"]) {
    mkdirSync(dirname(home.at(file)), { recursive: true });
    symlinkSync(Bun.which("sh"), home.at(file));
    const pane = await tmux.run("new-window", "-dPF", "#{pane_id}", home.at(file), "-c", "echo ready; read line");
    await tmux.shows("ready", pane);
  }
  home.window();
  const panes = await until(() => {
    const found = home.services.sessionIndex.panes().filter(({ session }) => session.kind === "tmux");
    return found.length > 0 && found;
  }, "tmux");
  expect(panes.map(({ pane }) => pane.agent)).toEqual([undefined, "claude", "claude", undefined]);
});

test("where tmux gives the version, as on macOS, the word that started the program names the agent", async () => {
  await using home = await InProcess.start();
  home.program("ps", "echo 'ttys003 40 40 41 -zsh'; echo 'ttys003 41 41 41 claude --resume'");
  const pane = { pane_id: "%3", pane_tty: "/dev/ttys003", pane_current_command: "2.1.34" };
  expect(await findAgents(home.machine, [pane])).toEqual(new Map([["%3", "claude"]]));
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
