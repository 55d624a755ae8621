import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { InProcess } from "../support/in-process.ts";
import { Random } from "../support/random.ts";
import { Repository } from "../support/repository.ts";
import { Reviewer } from "../support/reviewer.ts";

/** These seeds rename files and merge them into main unseen. Set `OVVI_TEST_SEEDS` to try that many others. */
const OTHERS = Array.from({ length: Number(process.env.OVVI_TEST_SEEDS ?? 0) }, (_, n) => n + 100);
const SEEDS = [3, 45, 74, 79, ...OTHERS];
const ROUNDS = 6;

/** A branch that an agent works on, and a main that others work on in another folder. No two lines are alike. */
class Work {
  readonly repo: Repository;
  /** The lines that the agent has removed, and those that others have. */
  readonly removed = { agent: new Set<string>(), main: new Set<string>() };
  private readonly main: string;
  private count = 0;

  constructor(
    home: InProcess,
    private readonly pick: <Item>(items: readonly Item[]) => Item,
  ) {
    this.repo = new Repository(home);
    const lines = (name: string) => Array.from({ length: 12 }, (_, n) => `first ${name}${n}\n`).join("");
    this.repo.commit({ a: lines("a"), b: lines("b"), c: lines("c") });
    this.repo.git("switch", "-qc", "topic");
    this.main = `${home.at("main")}/`;
    this.repo.git("worktree", "add", "-q", this.main, "main");
  }

  lines() {
    return this.files(this.repo.root).flatMap((path) => readFileSync(this.repo.root + path, "utf8").split("\n"));
  }

  edit(who: "agent" | "main" = "agent") {
    const root = who === "agent" ? this.repo.root : this.main;
    const [path, line] = [root + this.pick(this.files(root)), `${who} ${++this.count}`];
    const how = this.pick(["insert", "insert", "replace", "remove", "create"]);
    if (how === "create") return writeFileSync(`${root}${who}${this.count}`, `${line}\n`);
    const lines = readFileSync(path, "utf8").split("\n").filter(Boolean);
    const at = this.pick([0, ...lines.keys()]);
    for (const gone of lines.splice(at, how === "insert" ? 0 : 1, ...(how === "remove" ? [] : [line])))
      this.removed[who].add(gone);
    writeFileSync(path, lines.map((line) => `${line}\n`).join(""));
  }

  readonly steps = {
    edit: () => this.edit(),
    commit: () => [this.edit(), this.repo.commit()],
    amend: () => [
      this.edit(),
      this.repo.commit(),
      this.repo.git("commit", "-q", "--amend", "--allow-empty", "-m", "Again"),
    ],
    rename: () => [
      this.repo.commit(),
      this.repo.git("mv", this.pick(this.files(this.repo.root)), `moved${++this.count}`),
    ],
    squash: () => [
      this.repo.git("reset", "-q", "--soft", this.repo.git("merge-base", "main", "HEAD")),
      this.repo.commit(),
    ],
    rebase: () => this.catchUp("rebase"),
    merge: () => this.catchUp("merge"),
    land: () => {
      this.catchUp("merge");
      const way = this.pick(["--squash", "--ff", "--no-ff"]);
      this.repo.git("-C", this.main, "merge", "-q", way, "-X", "theirs", "topic");
      this.commitOnMain();
      this.repo.git("switch", "-q", "--detach");
      if (this.pick([true, false])) this.repo.git("branch", "-qD", "topic");
      this.repo.git("switch", "-qC", "topic", "main");
    },
  };

  private catchUp(way: string) {
    this.edit("main");
    this.commitOnMain();
    this.repo.commit();
    try {
      this.repo.git(way, "-q", "-X", this.pick(["ours", "theirs"]), "main");
    } catch {
      this.repo.git(way, "--abort");
      this.repo.git("merge", "-q", "-s", "ours", "main");
    }
  }

  private commitOnMain() {
    this.repo.git("-C", this.main, "add", "-A");
    this.repo.git("-C", this.main, "commit", "-q", "--allow-empty", "-m", "Others");
  }

  private files(root: string) {
    return this.repo.git("-C", root, "ls-files", "--cached", "--others").split("\n");
  }
}

test.each(SEEDS)(
  "seed %d: every line that the agent changes is shown, and every comment is sent once or is still unsent",
  async (seed) => {
    await using home = await InProcess.start();
    const random = new Random(Bun.hash.crc32(String(seed)));
    const pick = <Item>(items: readonly Item[]) => random.pick(items);
    const work = new Work(home, pick);
    const person = new Reviewer(home, work.repo.root);
    const [shown, typed, heard, story] = [new Set<string>(), [], [], []];
    await person.approve();

    for (let round = 0; round < ROUNDS; round++) {
      for (let steps = pick([1, 2, 3, 4]); steps > 0; steps--) {
        story.push(pick(Object.keys(work.steps)));
        work.steps[story.at(-1)]();
      }
      const since = await person.since();
      const lines = new Set(work.lines());
      // A line that the agent has removed can only come back from main.
      const added = [...lines.difference(work.removed.agent)]
        .filter((line) => line.startsWith("agent"))
        .map((line) => `+${line}`);
      const removed = [...work.removed.agent.difference(work.removed.main).difference(lines)].filter((line) =>
        line.startsWith("first"),
      );
      const inView = new Set([...since.added.map((line) => `+${line}`), ...since.removed.map((line) => `-${line}`)]);
      const hidden = [...added, ...removed.map((line) => `-${line}`)].filter(
        (line) => !shown.has(line) && !inView.has(line),
      );
      expect(hidden, story.join(" ")).toEqual([]);
      if (since.remarks.length === 0 && !story.includes("land"))
        expect(
          since.added.filter((line) => line.startsWith("main")),
          story.join(" "),
        ).toEqual([]);

      const view = pick(["branch", "since", "uncommitted", "main..HEAD", "HEAD"]);
      const ending = pick(["changes", "changes", "approved", "dismissed", "no agent"]);
      story.push(`[${view}, ${ending}]`);
      const words = view === "since" ? "branch" : view;
      const card = ending === "no agent" ? await person.open(words) : await person.ask(["git", ".", words]);
      const seen = await card.look({ since: view === "since" ? "last" : undefined });
      typed.push(`comment ${round}`);
      card.comment(typed.at(-1), "a");
      if (pick([true, false])) work.edit();
      if (ending === "dismissed") home.services.pending.answer(card.item.id, null);
      else await card.send(ending === "no agent" ? undefined : ending);
      heard.push(...((await card.result)?.comments ?? []).map(({ text }) => text));
      if (ending === "changes" || ending === "approved") {
        for (const line of seen.added) shown.add(`+${line}`);
        for (const line of seen.removed) shown.add(`-${line}`);
      }
      const { reviews } = home.services;
      const listed = [card.scope(), ...reviews.elsewhere(card.scope()).map(({ scope }) => scope)];
      const unsent = listed.flatMap((scope) => reviews.deliveries.unsent(scope).map(({ text }) => text));
      expect([...heard, ...unsent].sort(), story.join(" ")).toEqual(typed);
    }
  },
  60_000,
);
