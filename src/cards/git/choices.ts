import type { MachineApi } from "../../machine/contract.ts";
import { shorten } from "../../protocol/text.ts";
import { abbreviate, BRANCH, type GitArg, isLive, REVIEWED, UNCOMMITTED, wordFor } from "../../text/git-arg.ts";
import { shortName } from "./refs.ts";
import { runGit } from "./run.ts";
import { findSides, type Sides } from "./sides.ts";

const [MAX_COMMITS, MAX_BASES] = [250, 200];

/** A change that a card can switch to, by `cards.open({ at, words: ["git", root, word], how: "replace" })`. */
export interface DiffChoice {
  kind: "uncommitted" | "branch" | "range" | "commit";
  word: string;
  /** A label such as "Whole branch", or a commit's short hash and subject. */
  label: string;
  /** Whether the card shows this choice now. */
  current: boolean;
}

export interface Choices {
  changes: DiffChoice[];
  /** The full names of the branches that can be the base, with the most recently changed first. */
  bases: { ref: string; name: string }[];
}

/**
 * Lists what the card can switch to. The commits are the range's, or else the branch's, newest first. `known` are the
 * sides of the branch, if the card has found them already.
 */
export async function choicesFor(machine: MachineApi, arg: GitArg, known?: Sides): Promise<Choices> {
  const { root } = arg;
  const change = arg.change === REVIEWED ? BRANCH : arg.change;
  const range = change.includes("..") ? change : arg.within;
  const changes: DiffChoice[] = [];
  const offer = (kind: DiffChoice["kind"], offered: string, label: string, word = wordFor(offered)): void =>
    void changes.push({ kind, word, label, current: offered === change });
  async function offerCommits(revisions: string[], suffix = ""): Promise<void> {
    const log = ["log", `-${MAX_COMMITS}`, "--encoding=UTF-8", "--format=%H %s", ...revisions, "--"];
    const { stdout } = await runGit(machine, root, log);
    for (const [line, hash = ""] of stdout.toString().matchAll(/^([0-9a-f]{40,64}) .*/gm))
      offer("commit", hash, shorten(abbreviate(line), 200), hash + suffix);
  }

  const listing = ["for-each-ref", `--count=${MAX_BASES}`, "--sort=-committerdate", "--format=%(refname) %(symref)"];
  const [sides, refs] = await Promise.all([
    // The error is dropped here, because a card that shows the branch reports it.
    known ?? findSides(machine, { ...arg, change: BRANCH }).catch(() => undefined),
    runGit(machine, root, [...listing, "refs/heads", "refs/remotes"]),
  ]);
  offer("uncommitted", UNCOMMITTED, "Uncommitted changes");
  if (sides || change === BRANCH) offer("branch", BRANCH, "Whole branch");
  if (range) {
    offer("range", range, abbreviate(range));
    await offerCommits([range], `@${range}`);
  } else if (sides?.base) await offerCommits([`${sides.base.fork}..HEAD`]);
  if (!isLive(change) && !changes.some(({ current }) => current)) await offerCommits(["-1", change]);
  const bases = Array.from(refs.stdout.toString().matchAll(/^(\S+) $/gm), ([, ref = ""]) => ({
    ref,
    name: shortName(ref),
  }));
  return { changes, bases: bases.filter(({ name }) => name !== sides?.branch) };
}
