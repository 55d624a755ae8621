import { afterEach, beforeEach, expect, test } from "bun:test";
import { InProcess } from "../support/in-process.ts";
import { Repository } from "../support/repository.ts";
import { Reviewer } from "../support/reviewer.ts";

let home: InProcess;
let repo: Repository;
beforeEach(async () => {
  home = await InProcess.start();
  repo = new Repository(home);
  repo.commit({ first: "" });
});
afterEach(() => home[Symbol.asyncDispose]());

/** Runs git commands, where `+name` commits a new file of that name. */
function run(steps: string, root = repo.root) {
  for (const step of steps.split("; ")) {
    if (step[0] !== "+") repo.git("-C", root, ...step.split(" "));
    else {
      home.write(`${root.slice(home.path.length)}${step.slice(1)}`, `${step}\n`);
      run(`add -A; commit -qm ${step}`, root);
    }
  }
}

async function shown(root = repo.root, ...words: string[]) {
  const { base, names } = await (await new Reviewer(home, root).ask(words)).look();
  return `${base?.name}: ${names.join(" ")}`;
}

const DEVELOP = "switch -qc develop; +theirs; switch -qc topic; +own";
const STACKED = "switch -qc first-part; +theirs; switch -qc topic; +own";

test.each([
  ["a branch from develop", DEVELOP, "develop: own"],
  [
    "a branch from another branch, which has gone on",
    `${STACKED}; switch -q first-part; +later; switch -q topic`,
    "first-part: own",
  ],
  [
    "a branch made from a named one",
    "switch -qc release; +theirs; switch -q main; switch -qc topic release; +own",
    "release: own",
  ],
  [
    "a branch rebased onto another",
    "switch -qc release; +theirs; switch -qc topic main; +own; rebase -q release",
    "release: own",
  ],
  ["a branch with a backup", "switch -qc topic; +own; branch backup; branch -c copy; +second", "main: own second"],
  [
    "a branch pushed under two names",
    "switch -qc topic; +own; update-ref refs/remotes/origin/topic HEAD; update-ref refs/remotes/origin/wip HEAD; +second",
    "main: own second",
  ],
  [
    "a branch rebased onto its backup",
    "switch -qc topic; +own; branch backup; +second; rebase -qf backup",
    "main: own second",
  ],
  ["a branch that its parent has merged", `${STACKED}; branch -f first-part; +second`, "first-part: own second"],
  [
    "a branch that develop has merged",
    `${DEVELOP}; switch -q develop; merge -q --no-ff topic; +later; switch -q topic; merge -q develop; +second`,
    "develop: second",
  ],
  [
    "work that was moved off main",
    "+own; switch -qc topic; branch backup; branch -f main HEAD^; +second",
    "main: own second",
  ],
  [
    "a branch that was pushed to another remote's main",
    "switch -qc topic; +own; update-ref refs/remotes/heroku/main HEAD",
    "main: own",
  ],
  [
    "a branch that only the local main has merged",
    "update-ref refs/remotes/origin/main HEAD; switch -qc topic; +own; branch -f main; +second",
    "origin/main: own second",
  ],
  [
    "a branch that has landed and goes on",
    "switch -qc topic; +own; branch -f main; update-ref refs/remotes/origin/main HEAD; +second",
    "main: second",
  ],
  [
    "a branch that took another name",
    "switch -qc old; +own; update-ref refs/remotes/origin/old HEAD; switch -qc topic; branch -qD old; +second",
    "main: own second",
  ],
  [
    "a branch restored from its backup",
    "switch -qc topic; +own; branch backup; switch -q main; branch -qD topic; switch -qc topic backup; +second",
    "main: own second",
  ],
  [
    "a branch that was reset to another",
    "switch -qc release; +theirs; switch -qc topic main; reset -q --hard release; +own",
    "release: own",
  ],
  ["a branch whose parent is gone", `${STACKED}; branch -qD first-part`, "main: own theirs"],
  [
    "a branch that has merged another",
    "switch -qc other; +theirs; switch -qc topic main; +own; merge -q other",
    "main: own theirs",
  ],
])("the base of %s is where its own work began", async (_, steps, expected) => {
  run(steps);
  expect(await shown()).toBe(expected);
});

test("a worktree's branch starts from the branch that made it", async () => {
  run("switch -qc release; +theirs; worktree add -q -b topic ../tree");
  run("+own", `${home.at("tree")}/`);
  expect(await shown(`${home.at("tree")}/`)).toBe("release: own");
});

test("a clone's base is its default branch under any remote's name, and never the branch's own upstream", async () => {
  run("branch -m develop; +theirs; switch -qc topic; +own; switch -q develop; clone -q -o github . ../clone");
  const root = `${home.at("clone")}/`;
  run(
    "switch -q topic; update-ref refs/remotes/heroku/main HEAD; branch backup; reset -q --hard develop; reset -q --hard backup; +second",
    root,
  );
  expect(await shown(root)).toBe("develop: own second");
});

test("a fork's branch starts from upstream, however far origin is behind", async () => {
  run("clone -q . ../origin; clone -q ../origin ../fork; +theirs");
  const root = `${home.at("fork")}/`;
  run(
    `remote add upstream ${repo.root}; fetch -q upstream; switch -qc topic upstream/main; +own; push -qu origin topic`,
    root,
  );
  expect(await shown(root)).toBe("upstream/main: own");
});

test("a colleague's branch stays the base after they have rewritten it, and unpushed commits of main are named", async () => {
  run("switch -qc bob; +theirs; switch -q main; clone -q . ../clone; switch -q bob; commit -q --amend -m Again");
  const root = `${home.at("clone")}/`;
  run("switch -qc topic origin/bob; +own; fetch -q", root);
  expect(await shown(root)).toBe("origin/bob: own");
  run("switch -q main; +unpushed; switch -qc other", root);
  const { remarks } = await (await new Reviewer(home, root).ask()).look();
  // A terminal's card and a device that can only answer have no way to choose a base.
  expect(remarks).toEqual([
    "This leaves out 1 commit of main that origin/main lacks. With origin/main as the base, it would not.",
  ]);
});

test("a default branch with no remote says that its commits are left out", async () => {
  run("+committed");
  const { remarks } = await (await new Reviewer(home, repo.root).ask()).look();
  expect(remarks).toEqual([expect.stringContaining("leaves out its commits")]);
});

test("the agent can name a base, and the person's choice is remembered for the branch", async () => {
  run(`${STACKED}; +second`);
  expect(await shown(repo.root, "--base", "main")).toBe("main: own second theirs");
  expect(await shown(repo.root, "git", ".", "branch", "--base", "HEAD^")).toMatch(/^\w{7}: second$/);
  await expect(shown(repo.root, "--base", "nope")).rejects.toThrow('"nope" names no commit');
  await expect(shown(repo.root, "first", "--base", "main")).rejects.toThrow("--base goes only with a branch");
  const history = await home.services.reviews.histories.of(
    (await new Reviewer(home, repo.root).open("branch")).scope(),
  );
  await history.setBase("refs/heads/main");
  expect(await shown()).toBe("main: own second theirs");
  await history.setBase("refs/heads/deleted");
  expect(await shown()).toBe("first-part: own second");
});
