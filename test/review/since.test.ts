import { afterEach, beforeEach, expect, spyOn, test } from "bun:test";
import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { questionsApi } from "../../src/listener/control/questions.ts";
import { ReviewHistory } from "../../src/rounds/history.ts";
import { InProcess } from "../support/in-process.ts";
import { code, Repository } from "../support/repository.ts";
import { Reviewer } from "../support/reviewer.ts";
import { until } from "../support/wait.ts";

const BASE = Array.from({ length: 30 }, (_, n) => `line ${n + 1}\n`).join("");

let home: InProcess;
let repo: Repository;
let person: Reviewer;
beforeEach(async () => {
  home = await InProcess.start();
  repo = new Repository(home, "a: repo");
  repo.commit({ "a.ts": BASE, "b.ts": "b\n" });
  repo.git("switch", "-qc", "topic");
  person = new Reviewer(home, repo.root);
});
afterEach(() => home[Symbol.asyncDispose]());

const edited = (from: string, to: string, path = "a.ts") => ({
  [path]: readFileSync(repo.root + path, "utf8").replace(`${from}\n`, `${to}\n`),
});

function onMain(change: () => void) {
  repo.git("switch", "-q", "main");
  change();
  repo.git("switch", "-q", "topic");
}

test("a round keeps every kind of change that it showed, and adds nothing to the repository", async () => {
  repo.git("mv", "a.ts", "moved.ts");
  repo.write({ 'é "new"\n': "x\n", draft: "as reviewed\n", "image.bin": new Uint8Array([0, 1]), empty: "" });
  chmodSync(`${repo.root}b.ts`, 0o755);
  symlinkSync("b.ts", `${repo.root}link`);
  const state = () => [repo.git("ls-files", "--stage"), repo.git("count-objects")];
  const before = state();
  await person.approve();
  expect((await person.since()).patch).toBe("");
  expect(state()).toEqual(before);
  repo.commit({ draft: "mended\n" });
  expect(await person.since()).toMatchObject({ names: ["draft"], removed: ["as reviewed"], added: ["mended"] });
});

test("an edit on disk that a range did not show is in the next round", async () => {
  repo.commit(edited("line 2", "committed"));
  repo.write(edited("line 20", "on disk"));
  await person.approve(["git", ".", "main..HEAD"]);
  expect(await person.since()).toMatchObject({ added: ["on disk"], remarks: [] });
});

test("an edit just after the verdict, or just before it and not yet drawn, is in the next round", async () => {
  repo.write({ ...edited("line 2", "seen"), "c.ts": "asked\n" });
  const card = await person.ask();
  const { asAsked, histories } = home.services.reviews;
  await asAsked.recordOf(card.item.id, await histories.of(card.scope()));
  // What was asked about has been kept. A text that was only drawn is gone, so all of its file comes again.
  repo.write({ "b.ts": "seen too\n" });
  await card.look();
  repo.write({ "b.ts": "seen too\nbefore\n", "c.ts": "asked\nmore\n" });
  const after = card.result.then(() => repo.write(edited("line 20", "after")));
  await card.send("approved");
  await after;
  expect((await person.since()).added).toEqual(["after", "seen too", "before", "more"]);
});

test("a round of `ovvi answer` has what was asked about, even after a restart, and no later edit", async () => {
  repo.commit(edited("line 2", "committed"));
  repo.write({ draft: "as asked\n" });
  const { item, scope } = await person.ask();
  const history = await home.services.reviews.histories.of(scope());
  await until(() => history.readText("asked"));
  repo.write({ draft: "later\n" });
  await home.stop();
  await home.listen();
  repo.git("switch", "-q", "main");
  expect(await questionsApi(home.services).answer({ id: item.id, text: "approve" })).toMatchObject({
    withTyped: false,
  });
  repo.git("switch", "-q", "topic");
  expect(await person.since()).toMatchObject({ removed: ["as asked"], added: ["later"], remarks: [] });
});

test("what a review asks about is recorded with no timer to wait for", async () => {
  const { item, scope } = await person.ask(["b.ts"]);
  const { asAsked, histories } = home.services.reviews;
  const history = await histories.of(scope());
  await asAsked.recordOf(item.id, history);
  using read = spyOn(histories.machineOf(scope()).files, "read");
  asAsked.keep(item.id, item.payload);
  await new Promise(setImmediate);
  expect(read.mock.calls.map(([{ path }]) => path)).toContain(`${repo.root}b.ts`);
});

test("a bare answer whose round cannot be kept is shown as sent", async () => {
  const { item, scope } = await person.ask(["b.ts"]);
  using _full = spyOn(ReviewHistory.prototype, "addRound").mockRejectedValue(new Error("the disk is full"));
  expect(await questionsApi(home.services).answer({ id: item.id, text: "approve" })).toMatchObject({ sent: true });
  expect(home.services.reviews.deliveries.outcome(scope())?.state).not.toBe("failed");
});

test("of two answers at once, the first wins with its round, and the other leaves no failure", async () => {
  repo.write({ draft: "as asked\n" });
  const { item, scope, result } = await person.ask();
  const answer = (text: string) => questionsApi(home.services).answer({ id: item.id, text });
  expect(await Promise.allSettled([answer("changes: first"), answer("approve")])).toMatchObject([
    { value: { sent: true } },
    { reason: { code: "bad_argument" } },
  ]);
  await result;
  const { histories, deliveries } = home.services.reviews;
  await until(() => deliveries.outcome(scope())?.state === "sent");
  expect((await (await histories.of(scope())).read()).rounds).toMatchObject([{ verdict: "changes", note: "first" }]);
  repo.write({ draft: "later\n" });
  expect(await person.since()).toMatchObject({ removed: ["as asked"], added: ["later"] });
});

test("a commit that a review of the uncommitted changes did not show is in the next round, and only once", async () => {
  repo.commit({ "b.ts": "unseen\n" });
  repo.write(edited("line 2", "first"));
  await person.approve(["git", "."]);
  repo.write(edited("first", "second"));
  await person.approve(["git", "."]);
  expect((await person.since()).added).toEqual(["unseen"]);
  await person.approve([], { since: "last" });
  expect((await person.since()).patch).toBe("");
});

test.each([
  ["squashed", ["merge", "-q", "--squash", "topic"]],
  ["merged", ["merge", "-q", "--no-ff", "--no-commit", "topic"]],
])("a later commit that is %s into main stays in view until it has been shown", async (_, merge) => {
  repo.commit(edited("line 2", "approved"));
  await person.approve();
  repo.commit({ "b.ts": "later\n" });
  repo.git("switch", "-q", "main");
  repo.git(...merge);
  repo.commit({ "others.ts": "other people's\n" });
  repo.git("branch", "-qD", "topic");
  repo.git("switch", "-qc", "topic");
  repo.commit({ "c.ts": "again\n" });
  const since = await person.since();
  expect([since.added, since.remarks]).toEqual([
    ["later", "again"],
    [expect.stringContaining("in main already, in b.ts")],
  ]);
  for (const _ of [1, 2]) expect((await person.approve()).added).toEqual(["again"]);
  expect((await person.since()).added).toEqual(["later"]);
});

test("on a default branch, the agent's later commits are its own work, pushed or not", async () => {
  repo.git("switch", "-q", "main");
  repo.write({ "b.ts": "seen\n" });
  await person.approve();
  repo.commit({ "c.ts": "alone\n" });
  expect((await person.since()).added).toEqual(["alone"]);
  repo.git("update-ref", "refs/remotes/origin/main", "HEAD^");
  await person.approve();
  repo.commit({ "d.ts": "pushed\n" });
  repo.git("update-ref", "refs/remotes/origin/main", "HEAD");
  expect((await person.since()).added).toEqual(["pushed"]);
});

test("each branch has its own rounds, and any of them can be compared with now", async () => {
  for (const name of ["one", "two"]) {
    repo.commit({ [name]: `${name}\n` });
    await person.approve();
  }
  repo.git("switch", "-qc", "other", "main");
  repo.commit({ other: "other\n" });
  expect(await person.since()).toMatchObject({
    names: ["other"],
    remarks: [expect.stringContaining("No review of other")],
  });
  await person.approve();
  repo.git("switch", "-q", "topic");
  repo.commit({ three: "three\n" });
  const { rounds } = await (await home.services.reviews.histories.of((await person.open("branch")).scope())).read();
  expect((await person.since(rounds[0].id)).names).toEqual(["three", "two"]);
  expect((await person.since()).names).toEqual(["three"]);
});

test("a range of a branch that is not checked out has that branch's rounds", async () => {
  repo.commit({ one: "one\n" });
  repo.git("branch", "backup");
  await person.approve();
  repo.commit({ two: "two\n" });
  repo.git("branch", "-f", "backup");
  repo.git("switch", "-q", "main");
  const card = await person.ask(["git", ".", "main..topic"]);
  expect(await card.look({ since: "last" })).toMatchObject({ branch: "topic", names: ["two"] });
});

test.each(["rebase", "merge"])(
  "after a %s, main's lines in the same file are left out, and no merge driver runs",
  async (way) => {
    repo.commit({ ...edited("line 2", "reviewed"), "b.ts": code(20) });
    repo.git("mv", "a.ts", "moved.ts");
    repo.commit();
    await person.approve();
    onMain(() => repo.commit(edited("line 15", "main's")));
    repo.git(way, "-q", "main");
    repo.write({ ...edited("line 28", "the answer", "moved.ts"), ".git/info/attributes": "* merge=own\n" });
    repo.git("config", "merge.own.driver", `touch '${home.at("ran")}'`);
    expect(await person.since()).toMatchObject({ added: ["the answer"], removed: ["line 28"], remarks: [] });
    expect(existsSync(home.at("ran"))).toBe(false);
  },
);

test.each([
  ["theirs", "main's"],
  ["ours", "reviewed"],
])("a conflict that a rebase settles for %s shows the line that it dropped, and says so", async (side, dropped) => {
  repo.commit({ ...edited("line 2", "reviewed"), "b.ts": "kept\n" });
  await person.approve();
  onMain(() => repo.commit(edited("line 2", "main's")));
  repo.git("rebase", "-q", "-X", side, "main");
  const { removed, added, remarks } = await person.since();
  expect([removed, added]).toEqual([expect.arrayContaining([dropped]), []]);
  expect(remarks).toEqual([expect.stringContaining("conflicts with main in a.ts")]);
});

test("with no reflog or no kept files, the next round shows more and says why", async () => {
  repo.write({ "b.ts": "reviewed\n" });
  await person.approve();
  repo.git("restore", ".");
  onMain(() => repo.commit({ "c.ts": "main's\n" }));
  repo.git("rebase", "-q", "main");
  repo.write({ "b.ts": "mended\n" });
  rmSync(`${repo.root}.git/logs`, { recursive: true });
  expect(await person.since()).toMatchObject({
    added: ["mended", "main's"],
    remarks: [expect.stringContaining("no reflog")],
  });
  rmSync(home.at(`.local/state/ovvi/reviews/${home.list(".local/state/ovvi/reviews")[0]}/objects`), {
    recursive: true,
  });
  expect(await person.since()).toMatchObject({
    removed: ["b"],
    remarks: [expect.stringContaining("all of the work")],
  });
});

test("a file in which whitespace was hidden has not been shown", async () => {
  repo.write({ ...edited("line 2", "  line 2"), "b.ts": "  b\nmore\n", "c.ts": "c\n" });
  expect((await person.approve([], { ignoreSpace: true })).names).toEqual(["b.ts", "c.ts"]);
  expect((await person.since()).names).toEqual(["a.ts", "b.ts"]);
});

test("when the base goes back, the work that it had covered is shown", async () => {
  repo.commit({ "b.ts": "b\none\ntwo\nthree\n" });
  repo.commit(edited("two", "second", "b.ts"));
  await person.approve(["--base", "HEAD^"]);
  expect(await person.since()).toMatchObject({ added: ["one", "second", "three"], removed: [] });
});

test.each([
  ["a rebase's conflict", ["rebase", "main"], ["-c", "core.editor=true", "rebase", "--continue"]],
  ["a merge's conflict", ["merge", "main"], ["commit", "-qm", "Merge"]],
])("a line that was written in %s stays in view after a squash merge, also on a new branch", async (_, start, end) => {
  repo.commit(edited("line 2", "reviewed"));
  await person.approve();
  onMain(() => repo.commit(edited("line 2", "main's")));
  expect(() => repo.git(...start)).toThrow("CONFLICT");
  repo.write({ "a.ts": BASE.replace("line 2\n", "reviewed\n"), "b.ts": "b\nslipped in\n" });
  repo.git("add", "-A");
  repo.git(...end);
  repo.git("switch", "-q", "main");
  repo.git("merge", "-q", "--squash", "topic");
  repo.commit();
  repo.git("switch", "-qc", "next");
  const { remarks, hasForerunner } = await (await person.open("branch")).look();
  expect([remarks, hasForerunner]).toEqual([
    [expect.stringMatching(/^Work on topic that you have not seen .*b\.ts/)],
    true,
  ]);
  expect((await person.since()).added).toContain("slipped in");
  await person.approve([], { since: "last" });
  expect(await person.since()).toMatchObject({ names: [], remarks: [] });
  repo.git("switch", "-qC", "topic");
  expect((await person.since()).added).toContain("slipped in");
});

test("rounds follow a renamed branch, and one detached commit is not compared with another", async () => {
  repo.commit({ one: "one\n" });
  await person.approve();
  repo.git("branch", "-m", "better");
  repo.git("switch", "-qc", "topic", "main");
  expect((await person.since()).names).toEqual([]);
  repo.git("switch", "-q", "better");
  repo.commit({ two: "two\n" });
  expect((await person.since()).names).toEqual(["two"]);
  repo.git("switch", "-q", "--detach");
  await person.approve();
  repo.git("commit", "-q", "--amend", "-m", "Again");
  expect((await person.since()).names).toEqual([]);
  repo.git("switch", "-q", "--detach", "main");
  repo.commit({ other: "other\n" });
  expect(await person.since()).toMatchObject({
    names: ["other"],
    remarks: [expect.stringContaining("Another commit")],
  });
});

test("another listener shows the second round, with the first round's comments", async () => {
  repo.write({ "b.ts": "first\n" });
  const card = await person.ask();
  await card.look();
  card.comment("Rename it", "b.ts", "first\n", 1);
  await card.send("changes");
  await card.result;
  home.sleep();
  repo.write(edited("line 2", "second"));
  const again = await new Reviewer(await home.beside(), repo.root).ask();
  expect((await again.look({ since: "last" })).added).toEqual(["second"]);
  expect(await again.standings()).toEqual([{ id: "Rename it", line: 1, endLine: 1, isUnchanged: true }]);
});
