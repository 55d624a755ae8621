import { afterEach, beforeEach, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { answer as answerVerb } from "../../src/cli/answer.ts";
import { detach } from "../../src/client/detached.ts";
import { collect } from "../../src/collect/collect.ts";
import { anchorAt, splitLines } from "../../src/comments/anchor.ts";
import { scopeOf } from "../../src/comments/scope.ts";
import { questionsApi } from "../../src/listener/control/questions.ts";
import { InProcess } from "../support/in-process.ts";
import { verdictOn } from "../support/verdict.ts";
import { until } from "../support/wait.ts";

const PLAN = "# Plan\n\nRetry three times.\n\nLog each failure.\n";

let home: InProcess;
let path: string;
let scope: string;
beforeEach(async () => {
  home = await InProcess.start();
  path = home.write("plan.md", PLAN);
  scope = scopeOf("local", "explorer", path);
});
afterEach(() => home[Symbol.asyncDispose]());

function comment(line: number | undefined, text: string, more = {}) {
  const anchor = line && anchorAt(splitLines(PLAN), line, line);
  home.services.reviews.put(scope, { id: text, path, side: "new", anchor, text, ...more });
}

async function send(verdict, note = "", more = {}) {
  const given = verdict && verdictOn(await home.item(), verdict);
  const lastSent = home.store.reviews.outcome(scope)?.time;
  return home.services.reviews.send({ scope, ...given, note, lastSent, ...more, by: "Laptop" });
}

const drafts = () => home.store.reviews.comments(scope).map(({ text }) => text);
const standing = async () => (await detach({ cwd: home.path, argv: ["review", "plan.md"] }, home.env)).id;

test("the agent gets each comment at the line that its text has when it is sent", async () => {
  const reviewed = home.call(["review", "plan.md"]);
  comment(5, "Only the last");
  comment(3, "Why three?");
  home.write("plan.md", "\uFEFF# Plan\r\n\r\nFirst, measure.\r\n\r\nRetry five times.\r\n\r\nLog each failure.\r\n");
  await send("changes", "Nearly");
  const common = { path: "plan.md", side: "new" };
  expect(await reviewed).toEqual({
    code: 0,
    verdict: "changes",
    note: "Nearly",
    pane: "desk:1",
    by: "Laptop",
    comments: [
      { ...common, line: 3, endLine: 3, quote: "Retry three times.", text: "Why three?", outdated: true },
      { ...common, line: 7, endLine: 7, quote: "Log each failure.", text: "Only the last" },
    ],
  });
  expect(drafts()).toEqual([]);
});

test("a round keeps the text that was on the screen, and none if the file has changed since it was drawn", async () => {
  const shown = new Bun.CryptoHasher("sha256").update(PLAN).digest("hex");
  for (const saved of [PLAN, `${PLAN}Unseen\n`]) {
    const reviewed = home.call(["review", "plan.md"]);
    home.write("plan.md", saved);
    await send("approved", "", { shown });
    await reviewed;
  }
  const history = await home.services.reviews.histories.of(scope);
  const texts = (await history.read()).rounds.map(({ id }) => history.readText(`${id}.text`));
  expect(await Promise.all(texts)).toEqual([PLAN, undefined]);
});

test("a sent comment outlasts the cache, for a listener with any state folder", async () => {
  const reviewed = home.call(["review", "plan.md"]);
  comment(3, "Why three?");
  await send("changes");
  await reviewed;
  await home.stop();
  rmSync(home.at(".cache"), { recursive: true });
  const other = await home.beside();
  const { rounds } = await (await other.services.reviews.histories.of(scope)).read();
  expect(rounds).toMatchObject([{ comments: [{ text: "Why three?" }] }]);
});

test("a review and its comments outlast a restart, and print as text for a model", async () => {
  const id = await standing();
  await home.item();
  comment(3, "Shorter\x1b[2J", { anchor: anchorAt(splitLines(PLAN), 3, 3, "three"), suggestion: "Retry `once`." });
  comment(undefined, "Add a title");
  home.crash();
  await home.listen();
  await send("approved");
  const { code, stdout } = await collect(id, 10, home.env);
  expect(code).toBe(0);
  expect(stdout).not.toContain("\x1b");
  expect(stdout).toStartWith(
    'Approved, with 2 comments.\nThis verdict was given in the window, on the device "Laptop".\n\nplan.md (the whole file)\nAdd a title\n\nplan.md:3\n> Retry three times.\nShorter',
  );
  expect(stdout).toEndWith("Suggested replacement for these lines:\n```\nRetry `once`.\n```\n");
});

test("a review that is sent while the disk is full does not fail, and ends its round once there is room", async () => {
  const id = await standing();
  await home.item();
  comment(3, "Why three?");
  const { database } = home.store;
  database.run(`PRAGMA max_page_count = ${database.query("PRAGMA page_count").values()[0][0]}`);
  const sending = send("changes", "x".repeat(15_000));
  expect((await collect(id, 10, home.env)).stdout).toContain("Why three?");
  await sending;
  expect([drafts(), home.services.reviews.deliveries.unsent(scope)]).toEqual([["Why three?"], []]);
  database.run("PRAGMA max_page_count = 100000");
  await until(() => drafts().length === 0, "the store to take the round");
});

test("two windows that send at once make one delivery", async () => {
  const reviewed = home.call(["review", "plan.md"]);
  await home.item();
  comment(3, "Why?");
  const outcomes = await Promise.allSettled([send("changes"), send("approved")]);
  expect(outcomes.map(({ status }) => status)).toEqual(["fulfilled", "rejected"]);
  expect((await reviewed).verdict).toBe("changes");
  const late = home.services.reviews.send({ scope, note: "The same note" });
  await expect(late).rejects.toThrow("Another window has just sent");
});

test("a link that is cut at Send loses no comment, and neither does a deleted file", async () => {
  const reviewed = home.call(["review", "plan.md"]);
  await home.item();
  comment(3, "Why?");
  const { stat } = home.machine.files;
  home.machine.files.stat = () => Promise.reject(Object.assign(new Error("closed"), { code: "closed" }));
  await expect(send("changes")).rejects.toThrow("nothing was sent");
  expect(drafts()).toEqual(["Why?"]);
  home.machine.files.stat = stat;
  rmSync(path);
  await send("changes");
  expect((await reviewed).comments).toMatchObject([{ line: 3, text: "Why?", outdated: true }]);
});

test("a second review of the same takes the first one's place, with its comments", async () => {
  const env = { OVVI_CALLER: "script" };
  const first = home.call(["review", "plan.md"], { env });
  const { id } = await home.item();
  comment(3, "Why?");
  const second = home.call(["review", "plan.md", "--title", "Again"], { env });
  expect((await first).error.message).toContain("a later one took its place");
  await until(() => home.services.pending.open().some((item) => item.id !== id), "the second review");
  await send("approved");
  expect((await second).comments).toHaveLength(1);
});

test("a replacement for a long line comes with the whole line, and is outdated if only that line's end changes", async () => {
  const line = `${"word ".repeat(500)}end`;
  for (const [saved, outdated] of [
    [line, undefined],
    [`${line}ing`, true],
  ] as const) {
    const reviewed = home.call(["review", "plan.md"]);
    const anchor = anchorAt(splitLines(line), 1, 1);
    comment(1, "", { anchor, suggestion: `First ${anchor.lines[0]}` });
    home.write("plan.md", saved);
    await send("changes");
    const [sent] = (await reviewed).comments;
    expect([sent.quote, sent.suggestion, sent.outdated]).toEqual([line, `First ${line}`, outdated]);
  }
});

test("`ovvi answer` gives either verdict, and changes need a reason", async () => {
  const reviewed = home.call(["review", "plan.md"]);
  const { id } = await home.item();
  const answer = (text: string) => home.services.pending.answerByVerb(id, text);
  expect(() => answer("maybe")).toThrow("must be approve");
  expect(() => answer("changes")).toThrow("say what should change");
  answer("Changes: split it: in two");
  expect(await reviewed).toMatchObject({
    code: 0,
    verdict: "changes",
    note: "split it: in two",
    comments: [],
    by: "command line",
  });
});

test("`ovvi answer` sends what was typed in the window, and with no listener refuses to leave it out", async () => {
  const id = await standing();
  await home.item();
  comment(3, "Why three?");
  home.store.drafts.keep({ key: `note ${scope}`, title: "Note" }, "Nearly");
  await home.stop();
  await expect(answerVerb.run([id, "approve"], home.env)).rejects.toThrow("start the listener");
  await home.listen();
  home.services.reviews.cards.setPostponed((await home.item()).payload.iid, true);
  const told = await questionsApi(home.services).answer({ id, text: "changes: split it" });
  expect(told).toMatchObject({ sent: true, withTyped: true });
  expect((await collect(id, 5, home.env)).stdout).toContain(
    "on the command line.\n\nNearly\n\nsplit it\n\nplan.md:3\n> Retry three times.\nWhy three?",
  );
  await until(() => !home.services.reviews.hasUnsent(scope));
});

test("a bare verdict of `ovvi answer` is given even if no round can be kept", async () => {
  home.write(".local/state/ovvi/reviews", "A file is in the folder's way.");
  const reviewed = home.call(["review", "plan.md"]);
  await questionsApi(home.services).answer({ id: (await home.item()).id, text: "approve" });
  expect(await reviewed).toMatchObject({ verdict: "approved" });
});

test("a round of `ovvi answer` keeps the text that was asked about", async () => {
  const reviewed = home.call(["review", "plan.md"]);
  await questionsApi(home.services).answer({ id: (await home.item()).id, text: "changes: shorter" });
  expect(await reviewed).toMatchObject({ verdict: "changes", note: "shorter", by: "command line" });
  const history = await home.services.reviews.histories.of(scope);
  const [round] = (await history.read()).rounds;
  expect([round.hasText, await history.readText(`${round.id}.text`)]).toEqual([true, PLAN]);
});

test("a review that is asked again keeps its comments, with no word of a loss", async () => {
  home.env.OVVI_CALLER = "one";
  await standing();
  await home.item();
  comment(3, "Why three?");
  const id = await standing();
  await until(() => home.services.pending.all().every((item) => item.id === id));
  await send("changes");
  expect([(await collect(id, 5, home.env)).stdout, home.store.inbox.all()]).toEqual([
    expect.stringContaining("Why"),
    [],
  ]);
});

test("with nobody waiting and no agent to reach, the comments stay unsent until the person has pasted them", async () => {
  await home.call(["open", "plan.md"]);
  comment(3, "Why?");
  const { text, state } = await send(undefined);
  expect(text).toContain("plan.md:3\n> Retry three times.\nWhy?");
  expect([state, drafts()]).toEqual(["failed", ["Why?"]]);
  expect([(await send(undefined, "", { pasted: true })).state, drafts()]).toEqual(["sent", []]);
});

test("comments past the limit are refused, and the others stay", () => {
  const long = (n: number) => comment(3, String(n), { suggestion: "x".repeat(20_000) });
  for (let n = 0; n < 51; n++) long(n);
  expect(() => long(51)).toThrow("at most 1,000 comments, and 1 MiB");
  expect(drafts()).toHaveLength(51);
});
