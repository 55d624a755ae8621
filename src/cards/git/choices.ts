import type { MachineApi } from "../../machine/contract.ts";
import { shorten } from "../../protocol/text.ts";
import { abbreviate, BRANCH, type GitArg, isLive, REVIEWED, UNCOMMITTED, wordFor } from "./arg.ts";
import { findBase } from "./base.ts";
import { runGit } from "./run.ts";

const MAX_COMMITS = 250;

/** A change that a card can switch to, by `cards.open({ at, words: ["git", root, word], how: "replace" })`. */
export interface DiffChoice {
  kind: "uncommitted" | "branch" | "reviewed" | "range" | "commit";
  word: string;
  /** A label such as "Branch, since main", or a commit's short hash and subject. */
  label: string;
  /** Whether the card shows this choice now. Exactly one choice is current. */
  current: boolean;
}

/** Lists what the card can switch to. The commits are the range's, or else the branch's, newest first. */
export async function choicesFor(machine: MachineApi, arg: GitArg, wasReviewed: boolean): Promise<DiffChoice[]> {
  const { root, change } = arg;
  const range = change.includes("..") ? change : arg.within;
  const choices: DiffChoice[] = [];
  const offer = (kind: DiffChoice["kind"], offered: string, label: string, word = wordFor(offered)): void =>
    void choices.push({ kind, word, label, current: offered === change });
  async function offerCommits(revisions: string[], suffix = ""): Promise<void> {
    const log = ["log", `-${MAX_COMMITS}`, "--encoding=UTF-8", "--format=%H %s", ...revisions, "--"];
    const { stdout } = await runGit(machine, root, log);
    for (const [line, hash = ""] of stdout.toString().matchAll(/^([0-9a-f]{40,64}) .*/gm))
      offer("commit", hash, shorten(abbreviate(line), 200), hash + suffix);
  }

  // The error is dropped here, because a card that shows the branch reports it.
  const base = await findBase(machine, root).catch(() => undefined);
  offer("uncommitted", UNCOMMITTED, "Uncommitted changes");
  if (base || change === BRANCH) offer("branch", BRANCH, base ? `Branch, since ${base.trunk}` : "Branch");
  if (wasReviewed || change === REVIEWED) offer("reviewed", REVIEWED, "Since the last review");
  if (range) {
    offer("range", range, abbreviate(range));
    await offerCommits([range], `@${range}`);
  } else if (base) await offerCommits([`${base.fork}..HEAD`]);
  if (!isLive(change) && !choices.some(({ current }) => current)) await offerCommits(["-1", change]);
  return choices;
}
