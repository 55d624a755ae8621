import { describe, expect, test } from "bun:test";
import { mkdirSync, symlinkSync } from "node:fs";
import { answerRecord, fakeAgent, installFakeAgent } from "../support/agent.ts";
import { type HerdrHere, Home } from "../support/home.ts";
import { Laptop } from "../support/laptop.ts";
import { testWith } from "../support/needs.ts";
import { PairedWindow, paneAt } from "../support/paired-window.ts";
import { viaHost } from "../support/ssh.ts";
import { THIS_MACHINE } from "../support/system.ts";
import { until } from "../support/wait.ts";
import { asking } from "./open/asking.ts";

async function setUp(home: Home) {
  const herdr = await home.herdr();
  const listener = await home.serve();
  const ovvi = async (...args: string[]) => (await home.ovvi([...args, "--json"], herdr.inPane())).json;
  return { herdr, listener, ovvi };
}

async function panesOf(herdr: HerdrHere) {
  return (await herdr.call("pane.list")).panes.map(({ pane_id }) => pane_id);
}

/** What a window shows of a chat. */
function watch(viewer: PairedWindow, pane: string) {
  const seen = { state: "", texts: [] as string[] };
  void (async () => {
    for await (const item of viewer.api.chat.follow({ at: paneAt(pane) }, new AbortController().signal)) {
      if ("state" in item) seen.state = item.state;
      else seen.texts = [...(item.reset ? [] : seen.texts), ...item.entries.map(({ text }) => text)];
    }
  })().catch(() => {});
  return seen;
}

describe.concurrent("agents", () => {
  test("one that is unknown or not installed is refused, and leaves no pane", async () => {
    await using home = new Home();
    home.env.PATH = `${home.at(".local/bin")}:/usr/bin:/bin`;
    const { herdr, ovvi } = await setUp(home);
    expect((await ovvi("agent", "eliza")).error.code).toBe("bad_argument");
    expect((await ovvi("agent", "claude", "--replace", "w1:p1")).error.code).toBe("usage");
    expect((await ovvi("agent", "opencode")).error).toEqual({
      code: "failed",
      message: `opencode is not installed on ${THIS_MACHINE}`,
    });
    expect(await panesOf(herdr)).toEqual(["w1:p1"]);
    expect((await ovvi("info")).agents).toEqual(["claude", "codex", "pi", "opencode", "gemini", "copilot"]);
  });

  test("a new one is a chat that follows its transcript, switches view, and outlasts the listener", async () => {
    await using home = new Home();
    const { herdr, listener, ovvi } = await setUp(home);
    const agent = await fakeAgent(home, herdr, ["--tab"]);
    expect((await herdr.call("session.snapshot")).snapshot.focused_pane_id).toBe("w1:p1");
    expect(await ovvi("card", agent.pane)).toMatchObject({ kind: "agent", agent: "claude", chat: true, view: "chat" });
    const viewer = await PairedWindow.open(home);
    const seen = watch(viewer, agent.pane);
    agent.append(agent.prompt("Hello"), agent.answer("Hi"));
    await until(() => seen.texts.length === 2);
    expect(seen.texts).toEqual(["Hello", "Hi"]);

    expect(await ovvi("view", agent.pane, "tui")).toEqual({ pane: agent.pane, view: "tui" });
    await until(() => viewer.panes().find(({ id }) => id === agent.pane).chat.view === "tui");
    expect((await ovvi("view", agent.pane, "both")).error.code).toBe("usage");
    expect((await ovvi("view", "w1:p1", "chat")).error.code).toBe("bad_argument");
    await listener.stop();
    await home.serve();
    expect(await ovvi("card", agent.pane)).toMatchObject({ chat: true, view: "tui" });
  });

  test("text reaches an idle agent, and never a dialog or the shell that it leaves", async () => {
    await using home = new Home();
    const { herdr, ovvi } = await setUp(home);
    const agent = await fakeAgent(home, herdr);
    const viewer = await PairedWindow.open(home, { session: paneAt() });
    const at = paneAt(agent.pane);
    const seen = watch(viewer, agent.pane);
    await until(() => seen.state === "idle");
    const first = await viewer.send(at, "Fix it\x1b[201~");
    await until(() => first()?.state === "delivered");
    expect(agent.typed()).toBe("Fix it\\x1b[201~\n");
    await expect(viewer.send(at, "a\tb")).rejects.toThrow("tabs into spaces");

    await agent.show("blocked");
    await until(() => seen.state === "needs_you");
    const second = await viewer.send(at, "1");
    await until(() => second()?.state === "held" && second().why.includes("dialog"));
    await viewer.stopTurn(at);
    await agent.show("working");
    await until(() => second().state === "waiting");
    await Promise.all([viewer.stopTurn(at), viewer.stopTurn(at)]);
    await until(() => agent.typed().endsWith("\x1b"));
    expect(agent.typed()).toBe("Fix it\\x1b[201~\n\x1b");
    await agent.show("idle");
    await until(() => second().state === "delivered");
    expect(agent.typed()).toBe("Fix it\\x1b[201~\n\x1b1\n");

    await agent.show("working");
    const last = await viewer.send(at, "touch escaped");
    await agent.show("quit");
    await until(() => last()?.state === "returned");
    expect((await herdr.call("pane.read", { pane_id: agent.pane, source: "visible" })).read.text).not.toContain(
      "escaped",
    );
    expect(await ovvi("card", agent.pane)).not.toHaveProperty("chat");
  });

  test("chat attaches to the conversation that herdr reports, and to no earlier agent's", async () => {
    await using home = new Home();
    installFakeAgent(home);
    const { herdr, ovvi } = await setUp(home);
    const pane_id = (await herdr.call("pane.split", { target_pane_id: "w1:p1", direction: "right" })).pane.pane_id;
    const refusal = async (pane = pane_id) => (await ovvi("chat", pane)).error;
    const status = async () => (await herdr.call("pane.get", { pane_id })).pane.agent_status;
    const report = (agent: string, id: string) =>
      herdr.call("pane.report_agent_session", { pane_id, source: `herdr:${agent}`, agent, agent_session_id: id });
    expect((await refusal("w1:p1")).code).toBe("self");
    expect((await refusal()).message).toContain("runs no agent");

    const [earlier, own] = [crypto.randomUUID(), crypto.randomUUID()];
    home.write(`.claude/projects/p/${earlier}.jsonl`, `${JSON.stringify(answerRecord("Earlier"))}\n`);
    home.write(`.claude/projects/p/${own}.jsonl`, `${JSON.stringify(answerRecord("Its own"))}\n`);
    await report("claude", earlier);
    const viewer = await PairedWindow.open(home, { session: paneAt() });
    // Opening a card reads the session, with the id and no agent.
    await ovvi("open", ".", "--tab");
    await herdr.call("pane.send_input", { pane_id, text: home.at(".local/bin/claude"), keys: ["enter"] });
    await until(async () => (await status()) === "idle");
    home.write("agent-state", "working");
    await until(async () => (await status()) === "working");
    expect((await refusal()).message).toContain("herdr does not know");

    await herdr.call("pane.report_agent_session", {
      pane_id,
      source: "herdr:claude",
      agent: "claude",
      agent_session_id: own,
      session_start_source: "clear",
    });
    expect((await refusal()).code).toBe("busy");
    home.write("agent-state", "idle");
    await until(async () => (await status()) !== "working");
    expect(await ovvi("chat", pane_id)).toEqual({ agent: "claude", pane: pane_id });
    expect((await refusal()).message).toContain("already");
    const seen = watch(viewer, pane_id);
    await until(() => seen.texts.length > 0);
    expect(seen.texts).toEqual(["Its own"]);
  });

  test("an agent that a sandbox asks for starts only after a click", async () => {
    await using home = new Home();
    installFakeAgent(home);
    const [herdr] = await Promise.all([home.herdr(), home.serve()]);
    // A caller whose rpc/ is unusable turns to sandbox/, here the listener's own.
    home.write("caller/.cache/ovvi/rpc", "");
    symlinkSync(home.at(".cache/ovvi/sandbox"), home.at("caller/.cache/ovvi/sandbox"));
    const env = { ...herdr.inPane().env, HOME: home.at("caller") };
    const start = () => home.ovvi(["agent", "claude", "--json"], { env });
    expect((await start()).json.error).toEqual({ code: "failed", message: expect.stringContaining("person's click") });

    const viewer = await PairedWindow.open(home);
    const refused = start();
    expect((await viewer.click(false)).payload.detail).toBe(`Start claude in ${home.path}.`);
    expect(await refused).toMatchObject({ code: 1, json: { error: { code: "declined" } } });
    expect((await herdr.call("pane.list")).panes).toHaveLength(1);
    expect(home.read("agent-launch")).toBe("");

    const allowed = start();
    await viewer.click(true);
    expect((await allowed).json).toMatchObject({ agent: "claude" });
    await until(() => home.read("agent-launch"), "the agent");
  });

  test("a chat on another machine has that machine's conversation and keys, also after a restart", async () => {
    await using laptop = new Laptop();
    const host = await viaHost(laptop);
    const [herdr] = await Promise.all([host.herdr(), laptop.listen()]);
    await laptop.add("box", host.via);
    const agent = await fakeAgent(host, herdr);
    agent.append(agent.answer("On box"));
    laptop.write(agent.transcript.slice(host.path.length), `${JSON.stringify(answerRecord("On the laptop"))}\n`);
    await laptop.listener.stop();
    await laptop.listen();
    await laptop.connected("box", 1);

    const env = { ...herdr.inPane().env, XDG_CACHE_HOME: host.at("old"), TMPDIR: host.at("gone") };
    expect(await asking(host, { env }).answer("card", agent.pane)).toMatchObject({ agent: "claude", chat: true });
    const viewer = await PairedWindow.open(laptop);
    const at = paneAt(agent.pane, { machine: viewer.world.machines.find(({ name }) => name === "box").id });
    const texts = [];
    let state = "";
    for await (const item of viewer.api.chat.follow({ at }, AbortSignal.timeout(20_000))) {
      if ("state" in item) state = item.state;
      else texts.push(...item.entries.map(({ text }) => text));
      if (texts.length > 0 && state === "idle") break;
    }
    expect(texts).toEqual(["On box"]);
    await viewer.send(at, "Go on");
    await until(() => agent.typed().endsWith("\n"));
    expect(agent.typed()).toBe("Go on\n");
  });

  for (const shell of ["bash", "zsh", "fish"]) {
    testWith(shell)(`one starts from ${shell} in a folder with quotes and $`, async () => {
      await using home = new Home();
      home.env.SHELL = Bun.which(shell);
      home.write(".zshrc", "");
      const folder = home.at(`it's "$HOME" \\ \`id\``);
      mkdirSync(folder);
      // Found first, so the launch line has to name it by this path.
      home.write(`${folder.slice(home.path.length)}/claude`, '#!/bin/sh\nexec "$HOME/.local/bin/claude" "$@"\n', 0o755);
      home.env.PATH = `${folder}:${home.env.PATH}`;
      const { herdr } = await setUp(home);
      const agent = await fakeAgent(home, herdr, [], folder);
      expect(agent.folder).toBe(folder);
      expect(agent.session).toMatch(/^[0-9a-f-]{36}$/);
    });
  }
});
