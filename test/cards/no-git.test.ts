import { expect } from "bun:test";
import { symlinkSync } from "node:fs";
import { isolatedGit } from "../../src/cards/git/isolated-git.ts";
import { repositoryOf } from "../../src/cards/git/run.ts";
import { localMachine } from "../../src/machine/local/index.ts";
import { Home } from "../support/home.ts";
import { testWith } from "../support/needs.ts";
import { PairedWindow } from "../support/paired-window.ts";
import { Repository } from "../support/repository.ts";

const recordGit = (home: Home) => home.program("git", `echo "$*" >> "$HOME/ran"; exec ${Bun.which("git")} "$@"`);

testWith("git")("a file or folder in no repository is opened and listed without running git", async () => {
  await using home = new Home();
  new Repository(home).commit({ "inner/a.md": "a" });
  symlinkSync(home.at("repo/inner"), home.at("linked"));
  recordGit(home);
  const path = home.write("plain/report.md", "# Report");
  await home.serve();
  const { api } = await PairedWindow.open(home);
  for (const word of [path, "plain"]) expect((await home.ovvi(["open", word])).code).toBe(0);
  expect(await api.files.root({ machine: "local", path })).toBe(home.at("plain/"));
  expect((await api.files.list({ machine: "local", path: home.at("plain") })).entries).toHaveLength(1);
  expect(home.read("ran")).toBe("");

  expect((await home.ovvi(["open", "git", "linked", "--json"])).json.arg).toBe(`${home.at("repo")}/ uncommitted`);
  expect(home.read("ran")).toContain("rev-parse");
});

testWith("git")("Apple's stand-in for git is not run, even in a repository, until the tools are there", async () => {
  await using home = new Home();
  new Repository(home).commit({ "a.md": "a" });
  recordGit(home);
  home.program("xcode-select", 'echo "$HOME/tools"');
  const machine = localMachine({ env: home.env, listener: "test", executable: "", warn() {} });
  const root = home.at("repo/");
  expect(await repositoryOf(machine, root)).toBeUndefined();
  await expect(isolatedGit(machine, { root, change: "" }, ":", {})).rejects.toThrow("git is not installed");
  expect(home.read("ran")).toBe("");
  home.write("tools/git", "");
  expect(await repositoryOf(machine, root)).toBe(root);
});
