import { expect, test } from "bun:test";
import { rmSync, symlinkSync } from "node:fs";
import { detach } from "../../src/client/detached.ts";
import { encodeTmux } from "../../src/protocol/ring.ts";
import { fakeAgent } from "../support/agent.ts";
import { InProcess } from "../support/in-process.ts";
import { Repository } from "../support/repository.ts";
import { startTmux, tmuxTest } from "../support/tmux.ts";
import { until } from "../support/wait.ts";
import { standIn, windowOn, worker } from "../support/workers.ts";

const onDesk = (pane: string) => ({ machine: "local", session: "desk", pane });

test("a card is on the screen of each agent that opened it, through /clear and a restart, until that one quits", async () => {
  await using home = await InProcess.start();
  home.write("plan.md", "# Plan\n");
  const pid = standIn(home);
  const ada = await worker(home, "ada", home.path, { pid });
  const bob = await worker(home, "bob", home.path, { pid: standIn(home) });
  let window = windowOn(home);
  const { pane } = await home.call(["open", "plan.md"]);
  expect((await window.owned(pane)).agentIds).toBeUndefined();
  expect([await ada.call("open", "plan.md"), await bob.call("open", "plan.md")]).toMatchObject([{ pane }, { pane }]);
  await window.owned(pane, ada.id, bob.id);

  await ada.quit();
  const cleared = await worker(home, "ada again", home.path, { pid });
  await window.owned(pane, cleared.id, bob.id);
  home.crash();
  await home.listen();
  window = windowOn(home);
  await window.owned(pane, cleared.id, bob.id);
  await bob.quit();
  await window.owned(pane, cleared.id);

  const early = await worker(home, "read before the last one's end", home.path, { pid });
  await window.owned(pane, cleared.id);
  await cleared.quit();
  await window.owned(pane, early.id);
});

test("what the person opens from an agent's card or conversation is that agent's, once", async () => {
  await using home = await InProcess.start();
  for (const name of ["plan.md", "notes.md"]) home.write(`shop/${name}`, "# Text\n");
  const [ada, bob] = [await worker(home, "ada", home.at("shop")), await worker(home, "bob", home.at("shop"))];
  const window = windowOn(home);
  home.window();
  const at = await window.cards.open({ agent: ada.id, words: ["plan.md:1"] });
  const { arg, scope, unlisted } = await window.owned(at.pane, ada.id);
  expect([at.session, arg, unlisted]).toEqual(["desk", home.at("shop/plan.md"), undefined]);
  await until(() => home.store.reviews.opener(scope).recipient.id === ada.id);
  await window.owned((await window.cards.open({ at, words: ["notes.md"], how: "right" })).pane, ada.id);
  for (const { id } of [ada, bob]) expect(await window.cards.open({ agent: id, words: ["plan.md"] })).toEqual(at);
  await window.owned(at.pane, ada.id, bob.id);
  expect(home.services.notices.all()).toEqual([]);
  await expect(window.cards.open({ agent: ada.id, words: ["none.md"] })).rejects.toThrow("does not exist");
  await expect(window.cards.open({ agent: "nobody", words: ["plan.md"] })).rejects.toThrow("has quit");
});

test("a sandbox's card is on its own screen, and never on another agent's", async () => {
  await using home = await InProcess.start();
  for (const name of ["plan.md", "own.md", "other.md"]) home.write(name, "# Text\n");
  const ada = await worker(home, "ada", home.path);
  const window = windowOn(home);
  const { pane } = await ada.call("open", "plan.md");
  const named = await home.call(["open", "other.md", "--beside", pane], { env: ada.env, mailboxes: ["sandbox"] });
  expect((await window.owned(named.pane)).agentIds).toBeUndefined();

  const boxed = await worker(home, "boxed", home.path, { confined: true });
  await window.owned((await boxed.call("open", "own.md")).pane, boxed.id);
  await window.owned(pane, ada.id);
  await boxed.call("open", "own.md", "--replace", pane);
  await window.owned(pane, boxed.id);
});

test("a card that opens while its agent's screen shows another tab is not shown, and brings a notice", async () => {
  await using home = await InProcess.start();
  for (const name of ["plan.md", "notes.md"]) home.write(name, "# Text\n");
  const ada = await worker(home, "ada", home.path);
  const { pane } = await ada.call("open", "plan.md");
  home.window({ agent: ada.id, session: onDesk(pane), tab: "agent", panes: [onDesk(pane)] });
  const opened = await ada.call("open", "notes.md");
  expect([opened.shown, (await ada.call("open", "plan.md")).shown]).toEqual([false, true]);
  expect(home.services.notices.all()).toMatchObject([{ at: onDesk(opened.pane), agentId: ada.id, offer: true }]);
  expect(await ada.call("shown")).toMatchObject({ shown: [pane], windows: 1 });
  expect([await ada.call("reveal", pane), await ada.call("card", opened.pane)]).toMatchObject([
    { shown: true },
    { shown: false },
  ]);
});

tmuxTest("a card follows an agent that gets its hooks, and goes to no later agent in its pane", async () => {
  await using home = await InProcess.start();
  home.write(
    ".local/bin/claude",
    `#!${home.at("node")}\nconsole.log("I am", process.pid); process.stdin.resume();`,
    0o755,
  );
  symlinkSync(process.execPath, home.at("node"));
  const tmux = await startTmux(home);
  async function start() {
    await tmux.run("send-keys", "clear; claude", "Enter");
    await tmux.shows("I am");
    return Number(/I am (\d+)/.exec(await tmux.screen())[1]);
  }
  async function stop() {
    await tmux.run("send-keys", "C-d");
    await tmux.run("send-keys", "clear", "Enter");
    await until(async () => !(await tmux.screen()).includes("I am"), "the shell");
  }
  const open = async (name: string) => (await home.call(["open", home.write(name, "")], { env: tmux.inPane() })).pane;
  await start();
  const first = await open("first.md");
  const { id } = await until(() => home.services.agents.all()[0]);
  await windowOn(home).owned(first, id);
  await until(() => home.store.setting("card owners").includes("leader"));
  home.crash();
  await home.listen();
  home.window();
  await windowOn(home).owned(first, id);

  home.crash();
  await stop();
  const pid = await start();
  await home.listen();
  home.window();
  const window = windowOn(home);
  const second = await open("second.md");
  await window.owned(second, id);
  await window.owned(first);

  const ring = { pane: "desk", tmux: encodeTmux(tmux.inPane().TMUX, "%0"), pid: "0" };
  const hooked = await worker(home, "second", home.path, { pid, ring });
  await window.owned(second, hooked.id);
  await hooked.quit();
  await stop();
  const third = await worker(home, "third", home.path, { pid: await start(), ring });
  await window.owned(await open("third.md"), third.id);
  expect(window.pane(second).agentIds).toBeUndefined();
});

tmuxTest("what 0.2.0 left open joins its agent, unless it came from a sandbox or before that agent", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home);
  const env = { ...tmux.inPane(), CLAUDECODE: "1" };
  const { pending } = home.services;
  await detach({ cwd: home.path, argv: ["ask", "Earlier?"] }, { ...home.env, ...env });
  await home.item();
  const ring = { pane: "desk", tmux: encodeTmux(env.TMUX, "%0"), pid: "0" };
  const { id } = await worker(home, "ada", home.path, { pid: standIn(home), ring });
  void home.call(["ask", "Own?"], { env });
  void home.call(["ask", "Boxed?"], { env, mailboxes: ["sandbox"] });
  const files = () => home.list(".cache/ovvi/agents").filter((name) => name.endsWith(".item"));
  await until(() => files().length === 3, "the items");
  for (const item of pending.open()) home.store.pending.put({ ...item, agentId: undefined, taken: undefined });
  home.crash();
  for (const name of files()) rmSync(home.at(`.cache/ovvi/agents/${name}`));

  await home.listen();
  await until(() => home.services.agents.find(id)?.items.length, "the agent's item");
  const owners = home.services.pending.open().map(({ payload, agentId }) => [payload.question, agentId]);
  expect(owners.sort()).toEqual([
    ["Boxed?", undefined],
    ["Earlier?", undefined],
    ["Own?", id],
  ]);
});

test("a card in herdr is its agent's until that quits, and the agent's screen adds no pane there", async () => {
  await using home = await InProcess.start();
  const repo = new Repository(home);
  repo.commit({ "plan.md": "# Plan\n", "notes.md": "# Notes\n" });
  const herdr = await home.herdr();
  const agent = await fakeAgent(home, herdr, [], repo.root);
  // The card's pane would end with this listener's stand-in for the binary, which exits at once.
  rmSync(home.at(".cache/ovvi/bin/current"));
  const { pane } = await home.call(["open", `${repo.root}plan.md`], herdr.inPane(agent.pane));
  home.crash();
  await home.listen();
  home.window();
  const { id } = await until(() => home.services.agents.all()[0]);
  const window = windowOn(home);
  await window.owned(pane, id);

  const open = (name: string) => window.cards.open({ agent: id, words: [name] });
  const opened = [await open("plan.md"), await open("notes.md"), await window.cards.changes({ agent: id })];
  expect(opened.map((at) => at.pane)).toEqual([pane, "desk:1", "desk:2"]);
  expect((await herdr.call("pane.list")).panes.length).toBe(3);
  await agent.show("quit");
  await window.owned(pane);
});
