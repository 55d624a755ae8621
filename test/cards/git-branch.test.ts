import { expect } from "bun:test";
import { mkdirSync, rmSync, utimesSync } from "node:fs";
import { parsePatch } from "diff";
import { Changes } from "../../src/async/changes.ts";
import { parseGitArg } from "../../src/cards/git/arg.ts";
import { choicesFor } from "../../src/cards/git/choices.ts";
import { GeneratedFiles } from "../../src/cards/git/generated.ts";
import { followDiff } from "../../src/cards/git/live.ts";
import { readNewSide } from "../../src/cards/git/new-side.ts";
import { plainPatch, readDiff } from "../../src/cards/git/patch.ts";
import { resolveChange, resolveForPlugin } from "../../src/cards/git/resolve.ts";
import { takeSnapshot } from "../../src/cards/git/reviewed.ts";
import { localMachine } from "../../src/machine/local/index.ts";
import { Home, OVVI } from "../support/home.ts";
import { testWith } from "../support/needs.ts";
import { Repository } from "../support/repository.ts";

const test = testWith("git");
const namesIn = (patch: string) =>
  patch ? parsePatch(patch).map((file) => (file.isDelete ? file.oldFileName : file.newFileName).slice(2)) : [];

function scene(home: Home) {
  mkdirSync(home.at("tmp"));
  const env = { ...home.env, TMPDIR: home.at("tmp") };
  const machine = localMachine({ env, listener: "test", executable: OVVI, warn() {} });
  const repo = new Repository(home, "a: repo");
  const from = { machine, cwd: repo.root };
  const ending = new AbortController();
  home.defer(() => ending.abort());
  const argOf = async (word: string) => parseGitArg(await resolveChange([word], from));
  const patch = async (word: string, snapshot?: string) =>
    plainPatch(await readDiff(machine, await argOf(word), { snapshot }));
  const names = async (word: string, snapshot?: string) => namesIn(await patch(word, snapshot));
  return { machine, repo, from, signal: ending.signal, argOf, patch, names };
}

/** On `topic`, with a commit on each side of the fork. */
function fork(repo: Repository) {
  repo.commit({ shared: "1\n" });
  repo.git("branch", "topic");
  repo.commit({ upstream: "u\n" });
  repo.git("switch", "-q", "topic");
  return repo.commit({ own: "o\n" }, "Add my own");
}

test("a range is what git diff makes of it, and the card offers its commits", async () => {
  await using home = new Home();
  const { machine, repo, from, signal, argOf, patch } = scene(home);
  const tip = fork(repo);
  repo.write({ own: "on disk\n" });
  for (const range of ["main..HEAD", "main...topic", "...main", "HEAD..HEAD"])
    expect((await patch(range)).trim()).toBe(repo.git("diff", range));
  const range = await argOf("main...");
  const texts = [range, await argOf("branch")].map((arg) => readNewSide(machine, arg, "own", signal));
  expect(await Promise.all(texts)).toEqual(["o\n", "on disk\n"]);
  await expect(readNewSide(machine, range, "upstream", signal)).rejects.toThrow("is not a file");
  const commit = (await choicesFor(machine, range, false)).at(-1);
  expect((await choicesFor(machine, await argOf(commit.word), true)).map((c) => [c.label, c.current])).toEqual([
    ["Uncommitted changes", false],
    ["Branch, since main", false],
    ["Since the last review", false],
    [`${repo.git("rev-parse", "--short=7", "HEAD^")}..${tip.slice(0, 7)}`, false],
    [`${tip.slice(0, 7)} Add my own`, true],
  ]);
  await expect(argOf("main..nope")).rejects.toThrow('"nope" names no commit');
  await expect(argOf("../nope")).rejects.not.toThrow("commit");
  await expect(resolveForPlugin([".", "main..HEAD"], from)).rejects.toThrow("names no commit");
});

test("a branch is all since it left the default one, whichever of its copies is ahead", async () => {
  await using home = new Home();
  const { repo, argOf, names } = scene(home);
  const tip = fork(repo);
  repo.write({ untracked: "x\n" });
  repo.git("update-ref", "refs/remotes/origin/main", "main^");
  expect(await names("branch")).toEqual(["own", "untracked"]);
  repo.git("rebase", "-q", "main");
  expect(await names("branch")).toEqual(["own", "untracked"]);
  repo.git("switch", "-q", "main");
  expect(await names("branch")).toEqual(["untracked", "upstream"]);
  repo.git("switch", "-q", "--detach", "topic");
  repo.git("update-ref", "refs/remotes/origin/main", "main");
  repo.git("branch", "-f", "main", "main^");
  rmSync(`${repo.root}own`);
  expect(await names("branch")).toEqual(["untracked"]);
  repo.git("update-ref", "refs/remotes/origin/next", "main");
  repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/next");
  repo.git("tag", "branch", tip);
  expect(await names(":branch")).toEqual(["untracked", "upstream"]);
  expect((await argOf("branch")).change).toBe(tip);
});

test("a branch with no base is refused with the cause", async () => {
  await using home = new Home();
  const { repo, argOf, names } = scene(home);
  await expect(argOf("branch")).rejects.toThrow("has no commits yet");
  repo.commit({ a: "1\n" });
  repo.git("branch", "-m", "trunk");
  await expect(argOf("branch")).rejects.toThrow("has no default branch");
  repo.git("config", "init.defaultBranch", "trunk");
  expect(await names("branch")).toEqual([]);
  repo.git("switch", "-q", "--orphan", "apart");
  repo.commit({ b: "1\n" });
  await expect(argOf("branch")).rejects.toThrow("no commit that HEAD and trunk share");
  await expect(argOf("trunk...HEAD")).rejects.toThrow("no commit in common");
});

test("the second round is what changed since the review, through a rebase, and the repository is left alone", async () => {
  await using home = new Home();
  const { machine, repo, patch, names } = scene(home);
  fork(repo);
  repo.write({ 'é "new"\n': "x\n", draft: "as reviewed\n" });
  rmSync(`${repo.root}shared`);
  const state = () => [repo.git("ls-files", "--stage"), repo.git("count-objects")];
  const before = state();
  utimesSync(home.write(".cache/ovvi/reviewed/rOld", ""), 1, 1);
  const snapshot = await takeSnapshot(machine, repo.root);
  expect(await patch("reviewed", snapshot)).toBe("");
  expect(state()).toEqual(before);
  expect([home.list(".cache/ovvi/reviewed").length, home.list("tmp")]).toEqual([1, []]);
  repo.commit({ draft: "mended\n" });
  const answer = await patch("reviewed", snapshot);
  expect([namesIn(answer), answer]).toEqual([["draft"], expect.stringContaining("-as reviewed\n+mended\n")]);
  repo.git("rebase", "-q", "main");
  expect(await patch("reviewed", snapshot)).toBe(answer);
  repo.commit({ later: "l\n" });
  repo.git("branch", "-f", "main");
  expect(await names("reviewed", snapshot)).toContain("later");
  await expect(patch("reviewed")).rejects.toThrow("No review");
  rmSync(home.at(".cache"), { recursive: true });
  await expect(patch("reviewed", snapshot)).rejects.toThrow("no longer kept");
});

test("a large change's first files come early, and a new review starts the second round again", async () => {
  await using home = new Home();
  const { machine, repo, signal, argOf } = scene(home);
  let snapshot = await takeSnapshot(machine, repo.root);
  repo.write(Object.fromEntries(Array.from({ length: 100 }, (_, n) => [n, `${n}\n`])));
  const review = { snapshot: () => snapshot, changes: new Changes() };
  const readings = followDiff(machine, await argOf("reviewed"), signal, { review, early: true });
  const [first, whole] = [(await readings.next()).value, (await readings.next()).value];
  expect(first).toEqual({ files: whole.files.slice(0, 30), partial: true });
  expect([whole.files.length, whole.partial]).toEqual([100, undefined]);
  snapshot = await takeSnapshot(machine, repo.root);
  review.changes.announce();
  expect((await readings.next()).value.files).toEqual([]);
  await readings.return(undefined);
});

test("attributes mark a file as generated", async () => {
  await using home = new Home();
  const { machine, repo, signal, argOf } = scene(home);
  const marks = "é linguist-generated\nb linguist-generated=true\nc -diff\nd linguist-generated=false\n";
  repo.write({ ".gitattributes": marks, é: "1", b: "2", c: "3", d: "4" });
  const { files } = await readDiff(machine, await argOf("uncommitted"));
  expect(await new GeneratedFiles(machine, repo.root).among(files, signal)).toEqual(["b", "c", "é"]);
});
