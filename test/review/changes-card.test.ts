import { afterEach, beforeEach, expect, test } from "bun:test";
import { cardIn } from "../../src/cards/card-placer.ts";
import { addToNote } from "../../src/review/notes.ts";
import { InProcess } from "../support/in-process.ts";
import { Repository } from "../support/repository.ts";
import { Reviewer } from "../support/reviewer.ts";
import { until } from "../support/wait.ts";
import { standIn, windowOn, worker } from "../support/workers.ts";

let [home, repo, reviewer, window] = [] as unknown as [InProcess, Repository, Reviewer, ReturnType<typeof windowOn>];
beforeEach(async () => {
  home = await InProcess.start();
  repo = new Repository(home);
  repo.commit({ "a.txt": "one\n" });
  repo.git("switch", "-qc", "work");
  repo.commit({ "a.txt": "two\n" });
  [reviewer, window] = [new Reviewer(home, repo.root), windowOn(home)];
});
afterEach(() => home[Symbol.asyncDispose]());

const start = (name: string, pid = standIn(home)) => worker(home, name, repo.root.slice(0, -1), { pid });
const changesOf = async ({ id }) => reviewer.cardAt(await window.cards.changes({ agent: id }));

/** Makes every agent one that can take a message, and gives the messages that are sent. */
function takeMessages() {
  const { messages } = home.services;
  const [sent, agents] = [[], messages.agents.bind(messages)];
  messages.agents = () => agents().map((agent) => ({ ...agent, channel: { kind: "extension" } }));
  messages.send = async (message) => sent.push(message);
  return sent;
}

test("an agent's changes are one unlisted card, which follows its branch and which commands leave alone", async () => {
  const ada = await start("ada");
  home.window();
  const [card, twin] = await Promise.all([changesOf(ada), changesOf(ada)]);
  expect(twin.at).toEqual(card.at);
  expect(await window.owned(card.at.pane, ada.id)).toMatchObject({ unlisted: true, arg: `${repo.root} branch` });
  expect(await card.look()).toMatchObject({ branch: "work", added: ["two"] });
  expect([home.services.notices.all(), home.notified]).toEqual([[], []]);

  const opened = await ada.call("open", "git", ".", "branch", "--beside", card.at.pane);
  expect([opened.reused, window.pane(opened.pane).unlisted]).toEqual([false, undefined]);
  expect(window.pane(card.at.pane).rect).toEqual(window.pane(opened.pane).rect);
  for (const words of [["close"], ["open", "a.txt", "--replace"]])
    expect((await ada.call(...words, card.at.pane)).error.code).toBe("bad_argument");

  await window.cards.open({ at: card.at, words: ["git", repo.root, "HEAD"], how: "replace" });
  repo.git("switch", "-qc", "next", "main");
  repo.write({ "b.txt": "three\n" });
  expect((await changesOf(ada)).at).toEqual(card.at);
  expect(await card.look()).toMatchObject({ branch: "next", added: ["three"] });
});

test("comments go to the agent whose changes they are on, also in a shared folder, on a new branch and after /clear", async () => {
  const pid = standIn(home);
  const [ada, bob, sent] = [await start("ada", pid), await start("bob"), takeMessages()];
  const [adas, bobs] = [await changesOf(ada), await changesOf(bob)];
  await bob.call("open", "git", ".", "branch");
  repo.git("switch", "-qc", "next");
  await ada.quit();
  const cleared = await start("ada again", pid);
  expect((await changesOf(cleared)).at).toEqual(adas.at);
  for (const [card, words] of [
    [adas, "For Ada"],
    [bobs, "For Bob"],
  ]) {
    await card.look();
    card.comment(words, "a.txt");
  }
  for (const card of [adas, bobs]) await card.send();
  expect(
    sent.map(({ agent, text }) => [agent, text.match(/^a\.txt.*\nFor \w+/gm)?.map((one) => one.slice(-3))]),
  ).toEqual([
    [cleared.id, ["Ada"]],
    [bob.id, ["Bob"]],
  ]);
});

test("an agent's changes become its review, so nothing that the person is writing there moves", async () => {
  const pid = standIn(home);
  const [ada, bob] = [await start("ada", pid), await start("bob")];
  const [adas, bobs] = [await changesOf(ada), await changesOf(bob)];
  adas.comment("For Ada", "a.txt");
  bobs.comment("For Bob", "a.txt");
  const scope = adas.scope();
  addToNote(home.store.drafts, scope, "Nearly");
  const review = await reviewer.ask([], ada.env);
  expect([review.unsent(), adas.unsent(), bobs.unsent()]).toEqual([["For Ada"], ["For Ada"], ["For Bob"]]);
  expect(home.store.drafts.read(`note ${review.scope()}`).text).toBe("Nearly");
  expect([(await changesOf(ada)).at, (await changesOf(bob)).at]).toEqual([review.at, bobs.at]);
  expect([review.at, review.scope()]).toEqual([adas.at, scope]);
  adas.comment("After it came", "a.txt");
  await ada.quit();
  const cleared = await start("ada again", pid);
  expect((await changesOf(cleared)).at).toEqual(review.at);
  await review.look();
  await review.send("changes");
  expect((await review.result).comments).toMatchObject([{ text: "For Ada" }, { text: "After it came" }]);
  expect((await changesOf(cleared)).at).toEqual(adas.at);
});

test("a review against another base leaves the card alone while the person types, and its base ends with it", async () => {
  const ada = await start("ada");
  const card = await changesOf(ada);
  const arg = () => cardIn(home.services.sessionIndex.find(card.at)).arg;
  const before = arg();
  home.window({ focused: card.at, panes: [card.at] });
  const asked = ada.call("review", "--base", "main");
  const { id, payload } = await home.item();
  expect([payload.at, arg()]).toEqual([card.at, before]);
  await until(() => window.pane(card.at.pane).heldFor);
  expect(window.pane(card.at.pane).review).toBeUndefined();
  await changesOf(ada);
  expect([arg() === before, arg()]).toEqual([false, payload.arg]);
  home.services.pending.withdraw(id);
  await asked;
  await changesOf(ada);
  expect(arg()).toBe(before);
});

test("comments wait on their branch for their own agent", async () => {
  const adas = await changesOf(await start("ada"));
  adas.comment("For Ada", "a.txt");
  repo.git("switch", "-q", "main");
  await adas.look();
  expect(adas.unsent()).toEqual([]);
  repo.git("switch", "-q", "work");
  const bobs = await changesOf(await start("bob"));
  await adas.look();
  expect([adas.unsent(), bobs.unsent()]).toEqual([["For Ada"], []]);
});

test("the card closes with its agent, or is listed if the person has written on it", async () => {
  const agents = [await start("ada"), await start("bob"), await start("cy"), await start("di")];
  const [plain, commented, noted, live] = await Promise.all(agents.map(changesOf));
  takeMessages();
  commented.comment("Keep me", "a.txt");
  addToNote(home.store.drafts, noted.scope(), "And me");
  const scopes = [commented.scope(), noted.scope()];
  for (const agent of agents.slice(0, 3)) await agent.quit();
  await until(
    () => !window.pane(plain.at.pane) && [commented, noted].every(({ at }) => !window.pane(at.pane).unlisted),
  );
  expect([commented.scope(), noted.scope(), commented.unsent()]).toEqual([...scopes, ["Keep me"]]);
  expect(home.services.reviews.recipients(commented.scope())).toMatchObject({ choices: [{}], usual: undefined });
  expect(window.pane(live.at.pane).unlisted).toBe(true);
});

test("the card takes none of the desk's room", async () => {
  const { desk } = home.services.sessionIndex.sessionsOf("local");
  const add = (n: number) =>
    desk.add({ label: `ovvi:explorer#${100_000 + n} /${n}` }, { near: "desk", way: "tab", cwd: "/" });
  const first = await changesOf(await start("ada"));
  for (let n = 0; n < 200; n++) await add(n);
  const second = await changesOf(await start("bob"));
  expect(home.services.sessionIndex.panes().length).toBe(202);
  expect((await home.call(["open", repo.root])).code).toBe(0);
  expect(desk.unlisted.map(({ id }) => id)).toEqual([first.at.pane, second.at.pane]);
});

test("a folder with no branch to review says why", async () => {
  const outside = await worker(home, "outside", home.path);
  const empty = await worker(home, "empty", new Repository(home, "empty").root);
  await expect(changesOf(outside)).rejects.toThrow("not in a git repository");
  await expect(changesOf(empty)).rejects.toThrow("has no commits yet");
  expect(home.services.sessionIndex.panes()).toEqual([]);
});
