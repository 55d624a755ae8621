import { afterEach, beforeEach, expect, test } from "bun:test";
import { reviewText } from "../../src/attention/kinds/review.ts";
import { detach } from "../../src/client/detached.ts";
import { collect } from "../../src/collect/collect.ts";
import { InProcess } from "../support/in-process.ts";
import { code, Repository } from "../support/repository.ts";
import { Reviewer } from "../support/reviewer.ts";
import { until } from "../support/wait.ts";

const OLD = `${code(10)}guard();\n${code(10, "rest")}`;
const NEW = OLD.replace("guard();\n", "");

let home: InProcess;
let repo: Repository;
let person: Reviewer;
let fork: string;
beforeEach(async () => {
  home = await InProcess.start();
  repo = new Repository(home);
  fork = repo.commit({ "a.ts": OLD });
  repo.git("switch", "-qc", "topic");
  person = new Reviewer(home, repo.root);
});
afterEach(() => home[Symbol.asyncDispose]());

const old = (commit: string, path: string, isBase = false) => ({
  side: "old",
  origin: { commit, path: repo.root + path, isBase },
});
const roundsIn = async (card) => (await (await home.services.reviews.histories.of(card.scope())).read()).rounds;

test("an unsent comment stays with its branch, and can be moved from one that is gone", async () => {
  const first = await person.open("branch");
  first.comment("On topic", "a.ts");
  home.store.drafts.keep({ key: `note ${first.scope()}`, title: "Note" }, "A note");
  repo.git("switch", "-qc", "other", "main");
  repo.commit({ b: "b\n" });
  const second = await person.ask();
  await second.send("approved");
  expect((await second.result).comments).toEqual([]);
  const [elsewhere] = home.services.reviews.elsewhere(second.scope());
  expect(elsewhere).toMatchObject({ place: "topic", count: 1, hasNote: true });
  home.services.reviews.bringComments(second.scope(), elsewhere.scope);
  expect([second.unsent(), home.services.reviews.elsewhere(second.scope())]).toEqual([["On topic"], []]);
});

test("a card follows its folder to another branch's comments, but not a branch that is renamed while it waits", async () => {
  repo.commit({ b: "b\n" });
  const card = await person.ask();
  card.comment("On topic", "a.ts");
  repo.git("switch", "-q", "main");
  await card.look();
  expect(card.unsent()).toEqual([]);
  await expect(card.send("approved")).rejects.toThrow("does not show what that review asks about");
  repo.git("switch", "-q", "topic");
  repo.git("branch", "-m", "renamed");
  await card.look();
  await card.send("approved");
  expect((await card.result).comments).toMatchObject([{ text: "On topic" }]);
});

test("comments that no agent could get stay unsent, and go with the next verdict", async () => {
  const card = await person.open("branch");
  card.comment("Kept", "a.ts");
  expect(await card.send()).toMatchObject({ state: "failed", text: expect.stringContaining("Kept") });
  expect([card.unsent(), await roundsIn(card)]).toEqual([["Kept"], []]);
  const review = await person.ask();
  expect(await review.send("changes")).toMatchObject({ state: "sent", comments: 1 });
  expect([(await review.result).comments.length, review.unsent()]).toEqual([1, []]);
});

test("a round that a crash stopped before the agent had it is taken back", async () => {
  const card = await person.ask();
  card.comment("Kept", "a.ts");
  const { put } = home.machine.reviews;
  const kept = Promise.withResolvers();
  home.machine.reviews.put = async function* (...call) {
    yield* put(...call);
    kept.resolve();
    await new Promise(() => {});
  };
  void card.send("changes");
  await kept.promise;
  expect([card.unsent(), (await roundsIn(card)).length]).toEqual([[], 1]);
  home.crash();
  await home.listen();
  const again = person.cardAt(card.at);
  await until(async () => (await roundsIn(again)).length === 0, "the round to go");
  expect(again.unsent()).toEqual(["Kept"]);
});

test("nothing is sent if the round cannot be kept, or if the bar listed other comments", async () => {
  const card = await person.ask();
  card.comment("One", "a.ts");
  card.comment("Two", "a.ts");
  await expect(card.send("changes", { listed: ["One"] })).rejects.toThrow("have just changed");
  home.write(".local/state/ovvi/reviews", "not a folder");
  await expect(card.send("changes", { listed: ["Two", "One"] })).rejects.toThrow();
  expect([card.unsent(), home.services.pending.open().length]).toEqual([["One", "Two"], 1]);
});

test("a comment on the old side names a commit, and the path and the line that it has there", async () => {
  const first = repo.commit({ "draft.ts": "// a\nattempt();\n" });
  const second = repo.commit({ "draft.ts": "other();\n" });
  repo.git("mv", "a.ts", "moved.ts");
  repo.commit({ "moved.ts": NEW, "draft.ts": "last();\n" });
  const card = await person.ask();
  card.comment("Why?", "moved.ts", OLD, 11, old(fork, "a.ts", true));
  card.comment("Was better", "draft.ts", "// a\nattempt();\n", 2, old(first, "draft.ts"));
  card.comment("Gone", "draft.ts", "other();\n", 1, { origin: { commit: second, path: `${repo.root}draft.ts` } });
  repo.git("switch", "-q", "main");
  const base = repo.commit({ "a.ts": `// first\n// second\n${OLD}` });
  repo.git("rebase", "-q", "main", "topic");
  await card.look();
  await card.send("changes");
  const result = await card.result;
  expect(result.comments).toMatchObject([
    { path: "a.ts", renamedTo: "moved.ts", line: 13, side: "old", commit: base },
    { path: "draft.ts", line: 1, outdated: true, commit: second },
    { path: "draft.ts", line: 2, side: "old", commit: first },
  ]);
  expect(reviewText(result)).toContain(
    `a.ts:13 (before the change, in commit ${base.slice(0, 12)}; the file is now moved.ts)`,
  );
});

test("a sent comment says whether its lines have changed, and can be sent again with a reply", async () => {
  const text = "ignored();\nmended();\nindented();\n";
  repo.write({ "a.ts": NEW, "b.ts": text, "c.ts": "c\n" });
  const card = await person.ask();
  for (const [at, id] of ["ignored", "mended", "indented"].entries()) card.comment(id, "b.ts", text, at + 1);
  card.comment("whole", "c.ts");
  card.comment("removed", "a.ts", OLD, 11, old(fork, "a.ts", true));
  await card.send("changes");
  await card.result;
  repo.write({ "a.ts": OLD, "b.ts": "// new\nignored();\nbetter();\n  indented();\n" });
  const again = await person.ask();
  expect((await again.standings()).map(({ id, line, isUnchanged }) => [id, line, isUnchanged])).toEqual([
    ["ignored", 2, true],
    ["mended", undefined, false],
    ["indented", 4, false],
    ["whole", undefined, true],
    ["removed", 11, false],
  ]);
  await (await home.services.reviews.histories.of(again.scope())).setResolved("mended", true);
  again.comment("I mean it", "b.ts", text, 1, { replyTo: "ignored" });
  await again.send("changes");
  expect(reviewText(await again.result)).toEndWith(
    "b.ts:2\n> ignored();\nSaid before, and still open: ignored\nI mean it\n",
  );
  expect((await again.standings()).map(({ id }) => id)).toEqual(["ignored", "indented", "whole", "removed"]);
});

test("lines that differ only in bytes that are not UTF-8 look different, and take comments", async () => {
  repo.commit({ "menu.txt": Buffer.from("caf\xe9 \xc3\xa9\n", "latin1") });
  repo.write({ "menu.txt": Buffer.from("caf\xe8 \xc3\xa9\n", "latin1") });
  const card = await person.ask(["git", "."]);
  expect(await card.look()).toMatchObject({ removed: ["caf‹E9› é"], added: ["caf‹E8› é"] });
  card.comment("Why?", "menu.txt", "caf‹E8› é\n", 1);
  await card.send("changes");
  expect((await card.result).comments[0]).not.toHaveProperty("outdated");
});

test("a verdict that the agent never collects is not sent, but still says what was seen", async () => {
  repo.write({ "b.ts": "seen\n" });
  const { id } = await detach({ cwd: repo.root, argv: ["review"] }, { ...home.env, OVVI_CALLER: "agent" });
  const card = person.cardAt((await home.item()).payload.at);
  await card.look();
  card.comment("Unheard", "b.ts");
  expect(await card.send("changes", { note: "A note" })).toMatchObject({ state: "sending", isPlaced: true });
  const other = await person.ask([], { OVVI_CALLER: "another agent" });
  await other.send("approved");
  expect([(await other.result).comments, other.unsent()]).toEqual([[], []]);
  const again = await person.ask();
  await until(async () => (await roundsIn(again))[0].comments.length === 0, "the round to lose its comments");
  expect([again.unsent(), home.store.drafts.read(`note ${again.scope()}`).text]).toEqual([["Unheard"], "A note"]);
  expect((await again.look({ since: "last" })).patch).toBe("");
  await collect(id, 5, home.env);
  await until(() => again.unsent().length === 0, "the comment to count as sent");
  expect([(await roundsIn(again))[0].comments.length, home.store.drafts.read(`note ${again.scope()}`)]).toEqual([
    1,
    undefined,
  ]);
});

test("an ignored comment follows its file to a new name, whether the base has the file or not", async () => {
  repo.commit({ "a.ts": NEW, "b.ts": "one();\ntwo();\n" });
  const card = await person.ask();
  card.comment("old file", "a.ts", NEW, 2);
  card.comment("new file", "b.ts", "one();\ntwo();\n", 2);
  await card.send("changes");
  for (const name of ["a", "b"]) repo.git("mv", `${name}.ts`, `${name}2.ts`);
  await card.look();
  expect(await card.standings()).toMatchObject(
    ["a2.ts", "b2.ts"].map((name) => ({ path: repo.root + name, isUnchanged: true })),
  );
});

test("what format 11 stored reaches its branch: a half-typed comment, and a round that was not sent", async () => {
  const stored = JSON.stringify(["local", "git", repo.root]);
  const comment = { id: "c", path: `${repo.root}a.ts`, side: "new", text: "Not sent" };
  const round = { time: Date.now(), note: "A note", comments: [comment], text: "", delivery: { how: "copy" } };
  home.store.database.run("INSERT INTO reviews (scope, time, round) VALUES (?, 1, ?)", [stored, JSON.stringify(round)]);
  for (const [place, text] of [
    ["new 11 11", "Half"],
    ["new 11 11 suggestion", "check();"],
    ["old 2 3", "Old"],
  ])
    home.store.drafts.keep({ key: `comment ${stored} ${repo.root}a.ts ${place}`, title: "" }, text);
  const card = await person.ask();
  await card.look();
  expect(home.store.drafts.latest(9).map(({ preview }) => preview)).toEqual(["A note"]);
  await card.send("changes");
  expect((await card.result).comments).toMatchObject([
    { text: "Not sent" },
    { text: "On old lines 2-3:\nOld" },
    { line: 11, quote: "guard();", text: "Half", suggestion: "check();" },
  ]);
});
