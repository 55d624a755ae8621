import { expect } from "bun:test";
import { chmodSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { readChange } from "../../src/cards/git/live.ts";
import { plainPatch } from "../../src/cards/git/patch.ts";
import { resolveChange } from "../../src/cards/git/resolve.ts";
import { localMachine } from "../../src/machine/local/index.ts";
import { parseFile } from "../../src/web/diff/file.ts";
import { Home, OVVI } from "../support/home.ts";
import { testWith } from "../support/needs.ts";
import { code, Repository } from "../support/repository.ts";

const test = testWith("git");
const machineOf = (home: Home) => localMachine({ env: home.env, listener: "test", executable: OVVI, warn() {} });

async function cardOf(home: Home, root: string) {
  const diff = await readChange(machineOf(home), { root, change: "uncommitted" });
  const files = diff.files.map((bytes) => parseFile(bytes.toString(), true));
  return { files, text: plainPatch(diff), at: Object.fromEntries(files.map((file) => [file.path, file])) };
}

/** The card, once its paths have been found to be git's. */
async function agreed(home: Home, root: string) {
  const card = await cardOf(home, root);
  const { stdout } = await home.run(["git", "-C", root, "status", "--porcelain", "-uall", "-z", "--no-renames"]);
  const entries = stdout.split("\0").slice(0, -1);
  const sources = card.files.flatMap(({ notes }) => notes.flatMap((note) => /^from (.*)/s.exec(note)?.[1] ?? []));
  const paths = [...card.files.map(({ path }) => path), ...sources.filter((path) => !card.at[path])];
  expect(paths.sort()).toEqual([...new Set(entries.map((entry) => entry.slice(3)))].sort());
  return { ...card, entries };
}

test("every kind of conflict is listed and named", async () => {
  await using home = new Home();
  const repo = new Repository(home);
  repo.commit({ uu: "base\n", ud: "1\n", du: "2\n", dd: code(9) });
  repo.git("switch", "-qc", "side");
  repo.git("mv", "dd", "ua");
  repo.git("rm", "-q", "ud");
  repo.commit({ uu: "theirs\n", du: "edited\n", aa: "theirs too\n" });
  repo.git("switch", "-q", "main");
  repo.git("mv", "dd", "au");
  repo.git("rm", "-q", "du");
  repo.commit({ uu: "ours\n", ud: "changed\n", aa: "ours too\n" });
  expect(() => repo.git("merge", "side")).toThrow("CONFLICT");
  repo.git("config", "filter.any.clean", "cat");
  repo.write({ ".git/info/attributes": "* filter=any\n" });
  const { files, entries, text } = await agreed(home, repo.root);
  expect(entries).toEqual(["AA aa", "AU au", "DD dd", "DU du", "UA ua", "UD ud", "UU uu"]);
  const kinds = "both added,added by us,both deleted,deleted by us,added by them,deleted by them,both modified";
  const marks = kinds.split(",").map((kind) => `conflict: ${kind}`);
  expect(files.map(({ status, notes }) => [status, notes[0]])).toEqual(marks.map((mark) => ["conflicted", mark]));
  expect(text.match(/^conflict.*/gm)).toEqual(marks);
});

test("changes of the index, of modes and of types are listed once, under any name", async () => {
  await using home = new Home();
  const repo = new Repository(home);
  const odd = ["a b", "x b/y", 'q"\\\t\n\x01', "-é 漢", " edge ", "a -> b"];
  const all = (text: string) => Object.fromEntries(["undone", ...odd].map((name) => [name, text]));
  repo.commit({ ...all("1\n"), uncached: "u\n", mode: "m\n", link: "l\n", moved: code(9), assumed: "a\n" });
  repo.write({ ...all("2\n"), brief: "b\n", intent: "i\n", "intent gone": "g\n", assumed: "edited\n" });
  repo.git("--literal-pathspecs", "add", "--", "undone", "brief", ...odd);
  repo.git("add", "-N", "intent", "intent gone");
  repo.git("rm", "-q", "--cached", "uncached");
  repo.git("mv", "moved", "moved here");
  repo.git("update-index", "--assume-unchanged", "assumed");
  repo.write({ ...all("1\n"), ...Object.fromEntries(odd.map((name) => [`new/${name}`, name])) });
  for (const name of ["brief", "intent gone", "link"]) rmSync(repo.root + name);
  symlinkSync("mode", `${repo.root}link`);
  chmodSync(`${repo.root}mode`, 0o755);
  new Repository(home, "repo/nested one").commit({ file: "1\n" });
  const { at } = await agreed(home, repo.root);
  expect(at.link).toMatchObject({ status: "modified", notes: ["now symbolic link"], added: 1, removed: 1 });
  expect(["undone", "uncached", "brief", "nested one/"].map((path) => at[path].notes.join())).toEqual([
    "a change is staged, and undone on disk",
    "removed from the index, and unchanged on disk",
    "added to the index, and then deleted from the disk",
    "an untracked repository",
  ]);
});

test("submodules and a sparse checkout are listed as git does", async () => {
  await using home = new Home();
  const repo = new Repository(home);
  const inner = ["clean", "edited one", "moved", "absent"].map((name) => new Repository(home, `repo/${name}`));
  for (const each of inner) each.commit({ file: "1\n" });
  repo.commit({ "in/a": "1\n", "out/b": "1\n", "out/c": "2\n" });
  inner[1].write({ file: "22\n" });
  inner[2].commit({ file: "3\n" });
  for (const name of [".git", "file"]) rmSync(inner[3].root + name, { recursive: true });
  expect(Object.keys((await agreed(home, repo.root)).at)).toEqual(["edited one", "moved"]);
  repo.git("sparse-checkout", "set", "in");
  repo.write({ "out/b": "back\n", "out/new": "n\n" });
  expect(Object.keys((await agreed(home, repo.root)).at)).toContain("out/new");
});

test("a filtered file is unchanged in a fresh work tree, and once touched the card says what it cannot know", async () => {
  await using home = new Home();
  const repo = new Repository(home);
  const filter = home.program("rot", 'echo >> "$HOME/ran"; tr a-mn-z n-za-m');
  for (const way of ["clean", "smudge"]) repo.git("config", `filter.rot.${way}`, filter);
  repo.commit({ ".gitattributes": "*.x filter=rot\n", "a b.x": "one\n", "c.x": "two\n", "d.x": "six\n" });
  repo.git("worktree", "add", "-q", home.at("fresh"));
  const ran = home.read("ran");
  expect((await cardOf(home, home.at("fresh/"))).files).toEqual([]);
  home.write("fresh/c.x", "ten\n");
  utimesSync(home.at("fresh/d.x"), 1, 1);
  const unsure = [expect.stringContaining("its filter is not run")];
  expect((await cardOf(home, home.at("fresh/"))).files).toMatchObject([
    { path: "c.x", notes: unsure },
    { path: "d.x", notes: unsure },
  ]);
  expect(home.read("ran")).toBe(ran);
});

test("a single word is a path if there is one, and else a ref", async () => {
  await using home = new Home();
  const repo = new Repository(home);
  const first = repo.commit();
  repo.commit({ main: "" });
  const resolve = (word: string) => resolveChange([word], { machine: machineOf(home), cwd: repo.root });
  expect(await resolve("HEAD~1")).toBe(`${repo.root} ${first}`);
  for (const word of ["main", "uncommitted"]) expect(await resolve(word)).toBe(`${repo.root} uncommitted`);
  await expect(resolve("absent")).rejects.toThrow("does not exist");
});
