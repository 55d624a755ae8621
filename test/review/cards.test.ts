import { afterEach, beforeEach, expect, test } from "bun:test";
import { cardIn } from "../../src/cards/card-placer.ts";
import { anchorAt, splitLines } from "../../src/comments/anchor.ts";
import { InProcess } from "../support/in-process.ts";
import { paneAt } from "../support/paired-window.ts";
import { Repository } from "../support/repository.ts";
import { verdictOn } from "../support/verdict.ts";
import { until } from "../support/wait.ts";

let home: InProcess;
let repo: Repository;
beforeEach(async () => {
  home = await InProcess.start();
  repo = new Repository(home);
  repo.commit({ "a.ts": "one\n" });
  for (const branch of ["risky", "typo"]) {
    repo.git("checkout", "-q", "-b", branch, "main");
    repo.commit({ "a.ts": `${branch}\n` });
  }
});
afterEach(() => home[Symbol.asyncDispose]());

const claude = (session: string) => ({ CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: session });
const open = () => home.services.pending.open();
const cards = () => home.services.sessionIndex.panes();
const cardAt = (at) => cardIn(home.services.sessionIndex.find(at));
const commentsOn = (at) =>
  home.store.reviews.comments(home.services.reviews.scopes.of("local", cardAt(at))).map(({ text }) => text);

async function ask(words: string[], env = {}) {
  const title = crypto.randomUUID();
  const result = home.call(["review", ...words, "--title", title], { cwd: repo.root, env });
  const item = await until(() => open().find(({ payload }) => payload.title === title), "the review");
  return { ...item, at: item.payload.at, result };
}

function send(item, verdict, change = {}) {
  const lastSent = home.store.reviews.outcome(item.payload.scope)?.time;
  return home.services.reviews.send({ ...verdictOn(item, verdict), note: "Note", by: "Laptop", lastSent, ...change });
}

function comment({ payload }, text: string) {
  home.services.reviews.put(payload.scope, { id: text, path: `${repo.root}a.ts`, side: "new", text });
}

test("a review with no title names its branch once, also in a worktree that is named after it", async () => {
  repo.git("worktree", "add", "-q", home.at("risky"), "risky");
  for (const cwd of [repo.root, home.at("risky")]) void home.call(["review"], { cwd, env: claude(cwd) });
  await until(() => open().length === 2, "both reviews");
  const titles = open().map(({ payload }) => payload.title);
  expect(titles.sort()).toEqual(["repo · branch (typo)", "risky · branch"]);
});

test("two reviews in one repository have a card each, and each gets its own verdict and comments", async () => {
  const a = await ask(["git", ".", "main..risky"], claude("a"));
  const b = await ask(["git", ".", "main..typo"], claude("b"));
  expect([a, b].map(({ at }) => cardAt(at).arg)).toEqual([a.payload.arg, b.payload.arg]);
  expect(new Set(cards().map(({ pane }) => pane.tab)).size).toBe(2);
  comment(a, "For A");
  comment(b, "For B");
  await send(b, "approved");
  expect(await b.result).toMatchObject({ verdict: "approved", by: "Laptop", comments: [{ text: "For B" }] });
  expect(open().map(({ id }) => id)).toEqual([a.id]);
  expect([commentsOn(a.at), commentsOn(b.at)]).toEqual([["For A"], []]);
  await send(a, "changes");
  expect(await a.result).toMatchObject({ verdict: "changes", comments: [{ text: "For A" }] });
});

test("a verdict is refused unless its card is the review's, and shows what was asked about", async () => {
  const a = await ask(["git", ".", "main..risky"], claude("a"));
  const b = await ask(["git", ".", "main..typo"], claude("b"));
  const [own, other] = [cardAt(a.at), cardAt(b.at)];
  const wrong = [
    { card: other },
    { card: undefined },
    { card: { ...own, arg: other.arg } },
    { card: { ...own, iid: other.iid } },
    { card: { ...own, arg: `${repo.root} reviewed` } },
    { scope: b.payload.scope },
  ];
  for (const change of wrong)
    await expect(send(a, "approved", change)).rejects.toThrow("does not show what that review");
  expect(open()).toHaveLength(2);
});

test("a verdict on a branch is refused while its folder has another branch checked out", async () => {
  const review = await ask([]);
  repo.git("checkout", "-q", "risky");
  await expect(send(review, "approved")).rejects.toThrow("is of typo, but the folder now has risky checked out");
  repo.git("checkout", "-q", "--detach");
  await expect(send(review, "approved")).rejects.toThrow("Nothing was sent");
  repo.git("checkout", "-q", "typo");
  repo.commit({ "a.ts": "more\n" });
  await send(review, "approved");
  expect((await review.result).verdict).toBe("approved");
});

test.each([
  ["risky", undefined],
  ["typo", true],
])("a comment on main..%s is outdated only if its own branch has changed the line: %p", async (branch, outdated) => {
  const review = await ask(["git", ".", `main..${branch}`]);
  repo.write({ "a.ts": "edited on typo\n" });
  const anchor = anchorAt(splitLines(branch), 1, 1);
  home.services.reviews.put(review.payload.scope, {
    id: "1",
    path: `${repo.root}a.ts`,
    side: "new",
    anchor,
    text: "Why?",
  });
  await send(review, "changes");
  expect((await review.result).comments[0].outdated).toBe(outdated);
});

test("another agent's card of another change shares no comments with a review, waiting or dismissed", async () => {
  const a = await ask(["git", ".", "main..risky"], claude("a"));
  comment(a, "For A");
  const opened = await home.call(["open", "git", repo.root, "HEAD"], { env: claude("b") });
  expect(commentsOn({ ...a.at, pane: opened.pane })).toEqual([]);
  home.services.pending.answer(a.id, null);
  const c = await ask(["git", ".", "main..typo"], claude("c"));
  expect([commentsOn(a.at), commentsOn(c.at)]).toEqual([["For A"], []]);
});

test("a branch can be approved from the changes since its last review", async () => {
  const review = await ask([]);
  await home.call(["open", "git", repo.root, "reviewed", "--replace", review.at.pane]);
  await send(review, "approved", { card: cardAt(review.at) });
  expect((await review.result).verdict).toBe("approved");
});

test.each([
  ["two sessions of one program", claude("a"), claude("b")],
  ["two callers that nothing tells apart", { CLAUDECODE: "1" }, { CLAUDECODE: "1" }],
  [
    "two Codexes that one Claude started",
    { ...claude("a"), CODEX_THREAD_ID: "1" },
    { ...claude("a"), CODEX_THREAD_ID: "2" },
  ],
])("%s ask for the same from plain terminals, and both stand", async (_, one, other) => {
  const [a, b] = await Promise.all([ask([], one), ask([], other)]);
  expect(open()).toHaveLength(2);
  expect(a.at).not.toEqual(b.at);
  await send(b, "changes");
  await send(a, "approved");
  expect([(await a.result).verdict, (await b.result).verdict]).toEqual(["approved", "changes"]);
});

test("an agent's review of another range stands beside its first, and one of the same range replaces it", async () => {
  const risky = await ask(["git", ".", "main..risky"], claude("a"));
  const typo = await ask(["git", ".", "main..typo"], claude("a"));
  comment(typo, "Kept");
  repo.commit({ "a.ts": "more\n" });
  const again = await ask(["git", ".", "main..typo"], claude("a"));
  expect((await typo.result).error.message).toContain("a later one took its place");
  expect(open().map(({ id }) => id)).toEqual([risky.id, again.id]);
  expect([again.at, cardAt(again.at).arg, commentsOn(again.at)]).toEqual([typo.at, again.payload.arg, ["Kept"]]);
  await expect(send(typo, "approved")).rejects.toThrow("answered or withdrawn");
});

test("a second round takes up the agent's own card with its own last round, and no other agent's", async () => {
  const a = await ask(["git", ".", "main..risky"], claude("a"));
  const b = await ask(["git", ".", "main..typo"], claude("b"));
  await send(b, "changes", { note: "For B" });
  await send(a, "approved");
  repo.commit({ "a.ts": "more\n" });
  const again = await ask(["git", ".", "main..typo"], claude("b"));
  const { rounds } = await (await home.services.reviews.histories.of(again.payload.scope)).read();
  expect([again.at, rounds.map(({ note }) => note)]).toEqual([b.at, ["For B"]]);
  const c = await ask(["git", ".", "HEAD"], claude("c"));
  expect([c.at.pane, cardAt(a.at).arg]).toEqual(["desk:3", a.payload.arg]);
});

test("a review whose card was switched or closed is shown again as it was asked, also after a restart", async () => {
  await ask([], claude("a"));
  const b = await ask(["git", ".", "main..typo"], claude("b"));
  comment(b, "Kept");
  await home.call(["open", "git", repo.root, "risky", "--replace", b.at.pane]);
  expect(home.services.reviews.cards.decidedOn("local", cardAt(b.at))).toBeUndefined();
  expect(cardIn(await home.services.reviews.cards.show(b)).arg).toBe(b.payload.arg);
  await home.call(["close", b.at.pane]);
  home.crash();
  await home.listen();
  const shown = await home.services.reviews.cards.show(b);
  await send(b, "approved", { card: cardIn(shown) });
  expect((await b.result).comments).toMatchObject([{ text: "Kept" }]);
});

test("the comments of a dismissed review whose card has closed go to the next card, and never to a waiting review", async () => {
  const a = await ask([], claude("a"));
  const b = await ask([], claude("b"));
  comment(b, "Stranded");
  home.services.pending.answer(b.id, null);
  await home.call(["close", b.at.pane]);
  await home.call(["open", "git", repo.root, "HEAD"], { env: claude("c") });
  expect(commentsOn(a.at)).toEqual([]);
  expect(commentsOn((await ask([], claude("b"))).at)).toEqual(["Stranded"]);
});

test("an agent's finished reviews make way for its next, but for one with unsent comments", async () => {
  for (let n = 0; n < 8; n++) {
    const review = await ask([home.write(`plan-${n}.md`, "# Plan\n")]);
    await send(review, "approved");
    if (n === 1) comment(review, "An afterthought");
  }
  expect(
    cards()
      .map((card) => /\d(?=\.md)/.exec(cardIn(card).arg)[0])
      .sort(),
  ).toEqual(["1", "4", "5", "6", "7"]);
});

test("a full desk closes its oldest card that is not in use, and refuses only if all are", async () => {
  const waiting = await ask([]);
  const files = Array.from({ length: 199 }, (_, n) => home.write(`${n}.md`, ""));
  const desk = home.services.sessionIndex.session(waiting.at);
  const placement = { near: "desk", way: "tab", cwd: "/", owner: "" } as const;
  for (const arg of files) await home.services.cardPlacer.place(desk, { kind: "explorer", arg }, placement, false);
  const onDesk = (number: number) => paneAt(`desk:${number}`, { session: "desk" });
  home.window({ problems: [{ at: onDesk(2), dirty: true }], panes: [onDesk(3)] });

  await ask([home.write("plan.md", "# Plan\n")]);
  const ids = cards().map(({ pane }) => pane.id);
  expect([1, 2, 3, 4, 5].filter((number) => !ids.includes(`desk:${number}`))).toEqual([4]);

  home.window({ problems: ids.map((pane) => ({ at: { ...onDesk(0), pane }, dirty: true })) });
  const refused = await home.call(["open", home.write("more.md", "")]);
  expect(refused.error.message).toContain("all 200 cards on the desk are in use");
});
