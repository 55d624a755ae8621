import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "bun:test";
import { rmSync, symlinkSync, utimesSync } from "node:fs";
import { readChange } from "../../src/cards/git/live.ts";
import { countChange } from "../../src/review/totals/count.ts";
import { REST } from "../../src/review/totals/counted-branch.ts";
import { Shown } from "../../src/server/answer/shown.ts";
import { answerWorld } from "../../src/server/answer/world.ts";
import { diffApi } from "../../src/server/api/diff.ts";
import { parseFile } from "../../src/web/diff/file.ts";
import { InProcess } from "../support/in-process.ts";
import { code, Repository } from "../support/repository.ts";
import { Reviewer } from "../support/reviewer.ts";
import { until } from "../support/wait.ts";
import { windowOn, worker } from "../support/workers.ts";

const rest = { ...REST };
beforeAll(() => void Object.assign(REST, { ms: 0, times: 0 }));
afterAll(() => void Object.assign(REST, rest));

let [home, repo] = [] as unknown as [InProcess, Repository];
/** The scripts that have run git to count, each by its folder, and how many have run at once. */
let runs: { folders: string[]; now: number; most: number };
beforeEach(async () => {
  home = await InProcess.start();
  repo = branched("repo");
  const [{ run }, seen] = [home.machine.process, { folders: [], now: 0, most: 0 }];
  runs = seen;
  home.machine.process.run = async function* (params, ...rest) {
    if (params.argv[3] !== "ovvi-git") return yield* run(params, ...rest);
    seen.folders.push(params.argv[4]);
    seen.most = Math.max(seen.most, ++seen.now);
    try {
      yield* run(params, ...rest);
    } finally {
      seen.now--;
    }
  };
});
afterEach(() => home[Symbol.asyncDispose]());

function branched(name: string) {
  const made = new Repository(home, name);
  made.commit({ "a.txt": "one\n", "src/b.txt": "b\n" });
  made.git("switch", "-qc", "work");
  return made;
}

function totalsAre({ id }, added: number, removed: number, files: number) {
  const wanted = { added, removed, files };
  return until(() => Bun.deepEquals(home.services.branchTotals.byAgent()[id], wanted), JSON.stringify(wanted));
}

test("the totals are those of the card, whatever the files are, and no filter runs", async () => {
  const count = () =>
    countChange(home.machine, { root: repo.root, change: "branch" }, undefined, new AbortController().signal);
  repo.git("switch", "-q", "main");
  repo.commit({ moved: code(30), gone: "-- x\n", link: "a.txt\n", "same.bin": "\0", "mode.sh": "x\n" });
  repo.git("switch", "-qC", "work");
  repo.git("mv", "moved", "renamed");
  repo.commit({ renamed: code(31), "a.txt": "++ plus\n@@ at\ndiff --git a b\n\nno newline" });
  for (const name of ["gone", "link"]) rmSync(repo.root + name);
  symlinkSync("a.txt", `${repo.root}link`);
  utimesSync(`${repo.root}same.bin`, 1, 1);
  new Repository(home, "repo/inner").commit();
  const latin1 = Buffer.from(`caf\xe9\n${"x\n".repeat(5000)}\0-\n`, "latin1");
  repo.write({ "new é\n.txt": "1\r\n2\r\n", empty: "", "b.bin": "\0\n", big: code(30_000), latin1 });
  repo.write({ ".gitattributes": "*.txt filter=spy\n" });
  repo.git("config", "filter.spy.clean", `touch ${home.at("ran")}; cat`);

  const { files } = await readChange(home.machine, { root: repo.root, change: "branch" });
  const drawn = files.map((file) => parseFile(file.toString(), true));
  const sum = (side: string) => drawn.reduce((total, file) => total + file[side], 0);
  expect((await count()).totals).toEqual({ added: sum("added"), removed: sum("removed"), files: drawn.length });
  expect([sum("added"), sum("removed"), drawn.length, home.list(".").includes("ran")]).toEqual([5012, 3, 11, false]);

  for (let n = 0; n < 5; n++) repo.write({ [`lines${n}`]: "\n".repeat(500_000) });
  expect((await count()).totals).toBeUndefined();
});

test("git runs when a window looks and after an agent's work, and at no other time", async () => {
  const other = branched("other");
  const [ada, bob] = [await worker(home, "ada", repo.root), await worker(home, "bob", `${repo.root}src`)];
  const [busy, outside] = [await worker(home, "busy", other.root), await worker(home, "outside", home.path)];
  const { windows } = home.services.view;
  const { snapshots, context } = windowOn(home);
  home.window({ visible: false });
  repo.write({ "a.txt": "two\nthree\n" });
  ada.hook("UserPromptSubmit");
  await until(() => home.services.agents.find(ada.id).state === "working");
  for (let turn = 0; turn < 2; turn++) await home.services.branchTotals.due.next(undefined, 400);
  expect(runs.folders).toEqual([]);

  const [window] = windows.open;
  windows.update(window, { ...window.state, visible: true });
  await Promise.all([totalsAre(ada, 2, 1, 1), totalsAre(bob, 2, 1, 1), totalsAre(busy, 0, 0, 0)]);
  await until(() => Object.keys(snapshots.at(-1).world.changes).length === 3);
  expect(snapshots.at(-1).world.changes[outside.id]).toBeUndefined();
  const limited = await answerWorld([snapshots.at(-1)], new Shown(context)).next();
  expect(limited.value.world.changes).toEqual({});

  runs.folders = [];
  for (const lines of [1, 2]) {
    other.write({ "new.txt": code(lines) });
    for (let call = 0; call < 5; call++) busy.hook("UserPromptSubmit");
    windows.update(window, { ...window.state, active: lines === 1 });
    await totalsAre(busy, lines, 0, 1);
  }
  expect(runs.folders).toEqual([other.root, other.root]);

  windows.update(window, { ...window.state, visible: false });
  repo.write({ "hand.txt": "by hand\n" });
  windows.update(window, { ...window.state, visible: true });
  await totalsAre(bob, 3, 1, 2);
  await ada.quit();
  await until(() => !(ada.id in snapshots.at(-1).world.changes));
});

test("an edit by hand is counted for the agent in view, and wherever a card sees it", async () => {
  const other = branched("other");
  const [ada, bob] = [await worker(home, "ada", repo.root), await worker(home, "bob", other.root)];
  const { cards, context } = windowOn(home);
  home.window({ agent: ada.id });
  const updates = diffApi(context).diff.follow({ at: await cards.changes({ agent: bob.id }) }, home.listener.stopping);
  void Array.fromAsync(updates).catch(() => {});
  await Promise.all([totalsAre(ada, 0, 0, 0), totalsAre(bob, 0, 0, 0)]);
  for (const one of [repo, other]) one.write({ "src/b.txt": "c\n" });
  await Promise.all([totalsAre(ada, 1, 1, 1), totalsAre(bob, 1, 1, 1)]);
});

test("the totals start from the base that the agent's open review names", async () => {
  repo.commit({ "first.txt": "1\n" });
  repo.commit({ "second.txt": "2\n" });
  const ada = await worker(home, "ada", repo.root);
  home.window();
  await totalsAre(ada, 2, 0, 2);
  await new Reviewer(home, repo.root).ask(["--base", "HEAD~1"], ada.env);
  await totalsAre(ada, 1, 0, 1);
});

test("many checkouts are counted a few at a time, once each, and reach the window in few updates", async () => {
  const roots = Array.from({ length: 20 }, (_, n) => {
    repo.git("worktree", "add", "-q", "-b", `task${n}`, home.at(`tree${n}`));
    home.write(`tree${n}/new.txt`, code(n + 1));
    return home.at(`tree${n}`);
  });
  const agents = await Promise.all(Array.from({ length: 100 }, (_, n) => worker(home, `agent ${n}`, roots[n % 20])));
  const { snapshots } = windowOn(home);
  const start = performance.now();
  home.window();
  await Promise.all(agents.map((agent, n) => totalsAre(agent, (n % 20) + 1, 0, 1)));
  const updates = new Set(snapshots.map(({ world }) => world.changes)).size - 1;
  expect(updates).toBeLessThanOrEqual((performance.now() - start) / 300);
  // The four scripts find the checkout, read its refs, find its base, and count.
  expect([runs.most, runs.folders.length]).toEqual([2, 20 * 4]);
});

test("the switcher's menu uses the base that its card has found", async () => {
  repo.commit({ "a.txt": "two\n" }, "Second");
  const card = await new Reviewer(home, repo.root).open(":branch");
  const menu = () => diffApi(windowOn(home).context).diff.changes({ at: card.at });
  const found = await menu();
  await card.look();
  runs.folders = [];
  expect([await menu(), runs.folders.length]).toEqual([found, 2]);
});
