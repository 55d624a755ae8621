import { expect } from "bun:test";
import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { parsePatch } from "diff";
import { readChange } from "../../src/cards/git/live.ts";
import { plainPatch } from "../../src/cards/git/patch.ts";
import { localMachine } from "../../src/machine/local/index.ts";
import { Home, OVVI } from "../support/home.ts";
import { testIf, testWith } from "../support/needs.ts";
import { code, Repository } from "../support/repository.ts";
import { until } from "../support/wait.ts";

const test = testWith("git");

function machineOf(home: Home) {
  mkdirSync(home.at("tmp"), { recursive: true });
  return localMachine({ env: { ...home.env, TMPDIR: home.at("tmp") }, listener: "test", executable: OVVI, warn() {} });
}

const patchOf = (home: Home, root: string, change = "uncommitted") =>
  readChange(machineOf(home), { root, change }).then(plainPatch);
const namesIn = (patch: string) =>
  parsePatch(patch).map((file) => (file.isDelete ? file.oldFileName : file.newFileName).slice(2));

function withEveryChange(home: Home) {
  const repo = new Repository(home, "-a repo #1");
  const files = { edited: "a\n\nb\n", staged: "1\n", gone: "x\n", moved: code(9), script: "s\n", touched: "t\n" };
  repo.commit({ ...files, ".gitignore": "*.log\n", "was-file": "f\n" });
  repo.write({ edited: "a\n\nc\n", staged: "2\n", image: new Uint8Array([0, 1]), empty: "", "a.log": "ignored\n" });
  repo.git("add", "staged");
  for (const name of ["gone", "was-file"]) rmSync(repo.root + name);
  repo.write({ "-é #?.txt": "new\n", 'tab\t"quote"\nline': "odd\n", "was-file/inner": "i\n" });
  renameSync(`${repo.root}moved`, `${repo.root}moved here`);
  chmodSync(`${repo.root}script`, 0o755);
  utimesSync(`${repo.root}touched`, 1, 1);
  symlinkSync("/etc/passwd", `${repo.root}link`);
  return repo;
}

test("the uncommitted changes are what git would commit after adding everything", async () => {
  await using home = new Home();
  const repo = withEveryChange(home);
  const state = () => [readFileSync(`${repo.root}.git/index`), repo.git("count-objects")];
  const before = state();
  const patch = await patchOf(home, repo.root);
  expect(state()).toEqual(before);
  expect(home.list("tmp")).toEqual([]);
  expect(patch).toContain("rename to moved here\n");
  expect(namesIn(patch)).toContain('tab\t"quote"\nline');
  const hash = repo.commit();
  expect(patch.trim()).toBe(repo.git("-c", "core.quotePath=false", "diff", "HEAD^", "HEAD"));
  expect(await patchOf(home, repo.root, hash)).toBe(patch);
  expect(await patchOf(home, repo.root)).toBe("");
});

test("no setting for git's output changes the diff", async () => {
  await using home = new Home();
  const repo = withEveryChange(home);
  const plain = await patchOf(home, repo.root);
  repo.git("update-index", "--split-index");
  const settings = `[diff]\nnoprefix\nexternal=false\nrenames=false\ncontext=0\nsuppressBlankEmpty\norderFile=none
[color]\nui=always\n[core]\nquotePath\nabbrev=20\nbigFileThreshold=1\n[status]\nshowUntrackedFiles=no\n`;
  appendFileSync(`${repo.root}.git/config`, settings);
  home.write(".gitconfig", settings);
  expect(await patchOf(home, repo.root)).toBe(plain);
});

test("the settings for ignoring, line ends and modes hold", async () => {
  await using home = new Home();
  const repo = new Repository(home);
  repo.commit({ text: "a\n" });
  home.write(".gitconfig", "[core]\nexcludesFile=~/my ignores\nautocrlf\n");
  home.write("my ignores", "mine\n");
  repo.git("config", "core.fileMode", "false");
  repo.write({ text: "a\r\n", mine: "x", local: "x", shown: "x", ".git/info/exclude": "local\n" });
  chmodSync(`${repo.root}text`, 0o755);
  const patch = await patchOf(home, repo.root);
  // git lists a file whose size has changed, even if only by its line ends.
  expect(repo.git("status", "--porcelain")).toBe("M text\n?? shown");
  expect(namesIn(patch)).toEqual(["shown", "text"]);
  expect(patch).toEndWith("b/text\nnote: the same as in HEAD, once git has converted it\n");
});

test("before the first commit every file is new, with either hash function", async () => {
  await using home = new Home();
  for (const format of ["sha1", "sha256"]) {
    const repo = new Repository(home, format, `--object-format=${format}`);
    expect(await patchOf(home, repo.root)).toBe("");
    repo.write({ staged: "a\n", untracked: "b\n" });
    repo.git("add", "staged");
    expect(namesIn(await patchOf(home, repo.root))).toEqual(["staged", "untracked"]);
    expect(namesIn(await patchOf(home, repo.root, repo.commit()))).toEqual(["staged", "untracked"]);
  }
});

test("a conflict shows its markers, and a merge is compared with its first parent", async () => {
  await using home = new Home();
  const repo = new Repository(home);
  repo.commit({ both: "base\n" });
  repo.git("switch", "-qc", "side");
  const side = repo.commit({ both: "theirs\n", added: "x\n" });
  repo.git("switch", "-q", "main");
  const main = repo.commit({ both: "ours\n", own: "y\n" });
  expect(() => repo.git("merge", "side")).toThrow("CONFLICT");
  expect(await patchOf(home, repo.root)).toContain("+<<<<<<< HEAD\n ours\n");
  const change = repo.commit({ both: "joined\n" }, "Join\n\nWith a body.");
  const { commit } = await readChange(machineOf(home), { root: repo.root, change });
  expect(commit).toMatchObject({ hash: change, parents: [main, side], author: "Ada", message: "Join\n\nWith a body." });
  expect(namesIn(await patchOf(home, repo.root, change))).toEqual(["added", "both"]);
});

test("a linked work tree, a sparse one and a shallow clone are read", async () => {
  await using home = new Home();
  const repo = new Repository(home);
  repo.commit({ "in/a": "1\n", "out/b": "1\n" });
  const tip = repo.commit({ "in/a": "2\n" });
  repo.git("clone", "-q", "--depth=1", `file://${repo.root}`, home.at("shallow"));
  expect(namesIn(await patchOf(home, home.at("shallow/"), tip))).toEqual(["in/a", "out/b"]);
  repo.git("worktree", "add", "-q", home.at("linked"));
  repo.git("-C", home.at("linked"), "sparse-checkout", "set", "--sparse-index", "in");
  home.write("linked/in/new", "3\n");
  expect(namesIn(await patchOf(home, home.at("linked/")))).toEqual(["in/new"]);
});

test("no program that a repository or its submodule names is run", async () => {
  await using home = new Home();
  const trap = home.program("trap-program", 'echo "$@" >> "$HOME/ran"; exit 1');
  const [repo, inner] = [new Repository(home), new Repository(home, "repo/inner")];
  inner.commit({ file: "1\n" });
  const first = repo.commit({ file: "1\n" });
  const signed = repo.git("cat-file", "commit", first).replace("\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n\n");
  const change = repo.git("hash-object", "-wt", "commit", home.write("signed", `${signed}\n`));
  for (const each of [repo, inner]) {
    each.write({ file: "2\n", new: "3\n", ".git/info/attributes": "* filter=a=b diff=x\n" });
    symlinkSync(trap, `${each.root}.git/hooks/post-index-change`);
    appendFileSync(
      `${each.root}.git/config`,
      `[filter "a=b"]\nclean=${trap}\nprocess=${trap}\n[diff "x"]\ntextconv=${trap}\ncommand=${trap}
[core]\nfsmonitor=${trap}\npager=${trap}\neol="lf\\ncore.fsmonitor ${trap}"\n[log]\nshowSignature\n[gpg]\nprogram=${trap}
[diff]\nsubmodule=diff\n[remote "origin"]\npromisor\nurl=${home.path}\nuploadpack=${trap}\n`,
    );
  }
  expect(namesIn(await patchOf(home, repo.root))).toEqual(["file", "inner", "new"]);
  expect(namesIn(await patchOf(home, repo.root, change))).toEqual(["file", "inner"]);
  await expect(patchOf(home, repo.root, "1".repeat(40))).rejects.toThrow("git cannot read");
  expect(home.read("ran")).toBe("");
  await home.run(["git", "-C", repo.root, "diff"]);
  expect(home.read("ran")).not.toBe("");
});

test("a git too old for GIT_CONFIG_GLOBAL runs no filter of the person's, and still has their ignores", async () => {
  await using home = new Home();
  const repo = new Repository(home);
  repo.commit({ file: "1\n" });
  const trap = home.program("trap-program", `echo ran >> ${home.at("ran")}; cat`);
  home.write(".gitconfig", `[filter "a"]\nclean=${trap}\n[core]\nattributesFile=~/marks\n`);
  home.write(".config/git/config", `[filter "b"]\nclean=${trap}\n`);
  home.write(".config/git/ignore", "mine\n");
  home.write("marks", "file text\n");
  repo.write({ file: "2\r\n", new: "3\n", mine: "x", ".git/info/attributes": "file filter=a\nnew filter=b\n" });
  home.program("git", `unset GIT_CONFIG_GLOBAL; exec ${Bun.which("git")} "$@"`);
  const patch = await patchOf(home, repo.root);
  expect([namesIn(patch), home.read("ran")]).toEqual([["file", "new"], ""]);
  expect(patch).toContain("+2\n");
});

test("a folder that is gone, or is no repository's top, is refused with the cause", async () => {
  await using home = new Home();
  const repo = new Repository(home);
  repo.write({ "sub/file": "" });
  await expect(patchOf(home, home.at("gone/"))).rejects.toThrow("the folder is gone");
  await expect(patchOf(home, `${home.path}/`)).rejects.toThrow("not a git repository");
  await expect(patchOf(home, `${repo.root}sub/`)).rejects.toThrow("not the top of a work tree");
});

test("a tree's watch follows folders that are made, made again and moved, and enters none that it skips", async () => {
  await using home = new Home();
  home.write("tree/skipped/file", "");
  const ending = new AbortController();
  home.defer(() => ending.abort());
  let told = 0;
  void (async () => {
    const watch = machineOf(home).tree.watch({ root: home.at("tree/"), skip: ["skipped"] }, ending.signal);
    for await (const { complete } of watch) told += Number(complete);
  })();
  await until(() => told);
  // Once the watch has caught up, no more is told unless the writes themselves are seen.
  const follows = (path: string) => {
    const enough = told + 6;
    return until(() => home.write(path, "x") && told > enough, `writes to ${path} to be told`, 3000);
  };
  await follows("tree/a/b/file");
  rmSync(home.at("tree/a"), { recursive: true });
  await follows("tree/a/b/file");
  renameSync(home.at("tree/a"), home.at("tree/c"));
  await follows("tree/c/b/d/file");
  if (process.platform !== "linux") return;
  const watches = readdirSync("/proc/self/fdinfo").map((fd) => {
    return existsSync(`/proc/self/fdinfo/${fd}`) ? readFileSync(`/proc/self/fdinfo/${fd}`, "utf8") : "";
  });
  const isWatched = (path: string) => watches.join().includes(` ino:${statSync(home.at(path)).ino.toString(16)} `);
  expect([isWatched("tree/c/b"), isWatched("tree/skipped")]).toEqual([true, false]);
});

testIf(process.platform === "linux", "Linux")("a watch is incomplete where files change with no event", async () => {
  await using home = new Home();
  const watch = machineOf(home).tree.watch(
    { root: "/proc/sys/kernel/random/", skip: [] },
    new AbortController().signal,
  );
  const events = watch[Symbol.asyncIterator]();
  expect((await events.next()).value).toEqual({ complete: false });
  await events.return();
});
