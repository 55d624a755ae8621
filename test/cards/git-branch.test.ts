import { expect, test } from "bun:test";
import { mkdirSync, rmSync } from "node:fs";
import { parsePatch } from "diff";
import { choicesFor } from "../../src/cards/git/choices.ts";
import { GeneratedFiles } from "../../src/cards/git/generated.ts";
import { followDiff, readChange } from "../../src/cards/git/live.ts";
import { plainPatch, readFileDiff } from "../../src/cards/git/patch.ts";
import { resolveChange, resolveForPlugin } from "../../src/cards/git/resolve.ts";
import { readVersion } from "../../src/cards/git/version.ts";
import { WorkTreeWatch } from "../../src/cards/git/watch.ts";
import { localMachine } from "../../src/machine/local/index.ts";
import { endOf, parseGitArg } from "../../src/text/git-arg.ts";
import { Home, OVVI } from "../support/home.ts";
import { Repository } from "../support/repository.ts";
import { until } from "../support/wait.ts";

const lacksLines = (diff: Buffer) => diff.includes("\nBinary files ");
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
  const patch = async (word: string) => plainPatch(await readChange(machine, await argOf(word)));
  const names = async (word: string) => namesIn(await patch(word));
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
  const textOf = (arg, path) => readVersion(machine, repo.root, { tree: endOf(arg.change) }, path, signal).then(String);
  expect([await textOf(range, "own"), await textOf(await argOf("branch"), "own")]).toEqual(["o\n", "on disk\n"]);
  await expect(textOf(range, "upstream")).rejects.toThrow("is not a file");
  const commit = (await choicesFor(machine, range)).changes.at(-1);
  expect((await choicesFor(machine, await argOf(commit.word))).changes.map((c) => [c.label, c.current])).toEqual([
    ["Uncommitted changes", false],
    ["Whole branch", false],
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
  repo.git("update-ref", "-d", "refs/remotes/origin/main");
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

test("a large change's first files come early", async () => {
  await using home = new Home();
  const { machine, repo, signal, argOf } = scene(home);
  repo.write(Object.fromEntries(Array.from({ length: 100 }, (_, n) => [n, `${n}\n`])));
  const readings = followDiff(machine, await argOf("uncommitted"), signal, { early: true });
  const [first, whole] = [(await readings.next()).value, (await readings.next()).value];
  expect(first).toEqual({ ...whole, files: whole.files.slice(0, 30), partial: true });
  expect([whole.files.length, whole.partial]).toEqual([100, undefined]);
  await readings.return(undefined);
});

test.each([
  ["each too large", 5, 3_500_000],
  ["too large together", 20, 900_000],
])("files that are %s are listed with all the others, and load one at a time", async (_, count, size) => {
  await using home = new Home();
  const { machine, repo, argOf } = scene(home);
  const data = `${"1,".repeat(499)}1\n`.repeat(size / 1000);
  const paths = Array.from({ length: count }, (_, n) => `${10 + n}.csv`);
  repo.write({ ...Object.fromEntries(paths.map((path) => [path, data])), "z*.ts": "code\n", "zz.ts": "other\n" });
  const arg = await argOf("uncommitted");
  const diff = await readChange(machine, arg);
  expect([namesIn(plainPatch(diff)), diff.leftOut]).toEqual([[...paths, "z*.ts", "zz.ts"], undefined]);
  expect([lacksLines(diff.files.at(-3)), lacksLines(diff.files.at(-2))]).toEqual([true, count === 20]);
  const load = (path: string, bytes: number) => readFileDiff(machine, arg, diff.sides, { path, bytes });
  expect(String(await load("z*.ts", 1000))).toEndWith("+code\n");
  expect(await load(paths.at(-1), 100_000)).toBeUndefined();
  expect((await load(paths.at(-1), 2 ** 24)).length).toBeGreaterThan(size);
});

test("a worktree's watch sees its base move elsewhere, since no timer reads the diff again", async () => {
  await using home = new Home();
  const { machine, repo, signal } = scene(home);
  repo.commit({ a: "1" });
  const root = `${repo.worktree("work")}/`;
  const watch = new WorkTreeWatch(machine, { root, change: "branch" }, signal);
  let events = 0;
  watch.changes.listen(() => events++, signal);
  await watch.refreshIgnored();
  await until(() => watch.complete && events >= 3, "each of its watches to begin");
  watch.changed = false;
  repo.git("update-ref", "refs/remotes/origin/main", "HEAD");
  await until(() => watch.changed);
});

test("attributes mark a file as generated", async () => {
  await using home = new Home();
  const { machine, repo, signal, argOf } = scene(home);
  const marks = "é linguist-generated\nb linguist-generated=true\nc -diff\nd linguist-generated=false\n";
  repo.write({ ".gitattributes": marks, é: "1", b: "2", c: "3", d: "4" });
  const { files } = await readChange(machine, await argOf("uncommitted"));
  expect(await new GeneratedFiles(machine, repo.root).among(files, signal)).toEqual(["b", "c", "é"]);
});
