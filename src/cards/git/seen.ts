import * as v from "valibot";
import type { Round, ShownChange } from "../../comments/comment.ts";
import { Hash } from "../../comments/schemas.ts";
import type { ReviewHistory } from "../../rounds/history.ts";
import { mergeTrees } from "./merge.ts";
import { filesWithMergedWork } from "./merged-work.ts";
import { ShownFiles } from "./shown-files.ts";
import { ABSENT, isAbsent, type TreeEntry, type Trees } from "./trees.ts";

/**
 * The branch with every change that the person has been shown, and no other. `merged` lists the files in which unseen
 * work has entered the base, where a view of the branch no longer shows it.
 */
const Seen = v.object({ tree: Hash, merged: v.array(v.string()) });
type Seen = v.InferOutput<typeof Seen>;

/** What the changes since a round are measured from. */
export interface Baseline extends Seen {
  /** The files in which the reviewed work conflicts with the new base. */
  conflicts: string[];
  /** The base has moved, but git has no reflog to tell whose work it has gained, so none of that is left out. */
  unsure?: boolean;
}

export type RoundOfChange = Round & { change: ShownChange };

/** Works out what the person has seen of a branch. The answer for each round is kept beside that round. */
export class SeenWork {
  private readonly rounds: RoundOfChange[];

  constructor(
    private readonly trees: Trees,
    private readonly history: ReviewHistory,
    rounds: readonly Round[],
    private readonly branch: string | undefined,
  ) {
    this.rounds = rounds.filter((round): round is RoundOfChange => round.change !== undefined);
  }

  /** Returns the round with that id, or else the last. */
  find(id?: string): RoundOfChange | undefined {
    return this.rounds.find((round) => round.id === id) ?? this.rounds.at(-1);
  }

  /** Replays what had been seen by the end of a round onto the base `fork`. It throws if git has lost any of that. */
  async baseline(round: RoundOfChange, fork: string | undefined, baseName = "the base"): Promise<Baseline> {
    const { trees, branch } = this;
    const [seen, oldFork] = [await this.seenBy(round), round.change.fork];
    await trees.run('git rev-list --quiet --objects "$TREE" $KNOWN', "", {
      TREE: seen.tree,
      KNOWN: oldFork ? `^${oldFork}^{tree}` : "",
    });
    if (!fork || !oldFork || fork === oldFork) return { ...seen, conflicts: [] };
    const common = (
      await trees.run('git merge-base "$OLD" "$NOW" || echo "$NOW"', "", { OLD: oldFork, NOW: fork })
    ).trim();
    const found = await filesWithMergedWork(trees, { branch, oldFork, seen: seen.tree, fork, common });
    if (!found && common === oldFork) return { ...seen, conflicts: [], unsure: true };
    const merged = await this.withOtherNames([...seen.merged, ...(found ?? [])], common, fork);
    // What the base has done to those files is not taken over, since unseen work cannot be told from it.
    const ours = merged.size > 0 ? await trees.withFilesOf(fork, common, (path) => merged.has(path)) : fork;
    // If the base has gone back, some of the old base may now be the branch's work, which must not pass for reviewed.
    const marks: [string, string] | undefined = common === oldFork ? [baseName, "as reviewed"] : undefined;
    return { ...(await mergeTrees(trees, { old: oldFork, ours, theirs: seen.tree, marks })), merged: [...merged] };
  }

  /** Call it soon after a round, while git still has the reflog and the commits of that time. */
  async seenBy(round: RoundOfChange): Promise<Seen> {
    const kept = await this.history.readJson(`${round.id}.seen`, Seen);
    if (kept) return kept;
    const seen = await this.workOut(round);
    await this.history.put(`${round.id}.seen`, JSON.stringify(seen));
    return seen;
  }

  private async workOut(round: RoundOfChange): Promise<Seen> {
    const { trees } = this;
    const { old, fork, isSince } = round.change;
    const shown = await this.shownIn(round);
    if (isSince) return { tree: shown, merged: [] };
    const earlier = this.rounds[this.rounds.indexOf(round) - 1];
    const before = earlier && (await this.baseline(earlier, fork).catch(() => undefined));
    const known = before?.tree ?? fork ?? old;
    const names = await this.withOtherNames(before?.merged ?? [], known, fork ?? old);
    const unseen = await this.withOtherNames([...names], fork ?? old, shown);
    const merged = [...unseen];
    if (known === old || (old === fork && unseen.size === 0)) return { tree: shown, merged };

    const { tree: both } = await mergeTrees(trees, { old, ours: known, theirs: shown });
    if (old === fork) return { tree: await trees.withFilesOf(shown, both, (path) => unseen.has(path)), merged };
    // The round showed only a part of the branch. That is all of a file's change if the rest leaves the file alone.
    const [inPart, inRest] = await Promise.all([
      trees.changes(old, shown, { renames: true }),
      trees.changes(fork ?? known, old),
    ]);
    const partly = new Set([...inRest.map(({ path }) => path), ...merged]);
    const whole = new Set(
      inPart.flatMap(({ from, path }) => (partly.has(from) || partly.has(path) ? [] : [from, path])),
    );
    return { tree: await trees.withFilesOf(both, shown, (path) => whole.has(path)), merged };
  }

  /** Adds the other name of each of those files that was renamed between two trees. */
  private async withOtherNames(paths: readonly string[], old: string, now: string): Promise<Set<string>> {
    const names = new Set(paths);
    const changes = names.size > 0 ? await this.trees.changes(old, now, { renames: true }) : [];
    for (const { from, path } of changes) if (names.has(from) || names.has(path)) names.add(from).add(path);
    return names;
  }

  /** Returns the new side of the round's diff. A file that could not be kept, or had changes hidden, counts as not shown. */
  private async shownIn({ id, change: { old, ignoredSpace } }: RoundOfChange): Promise<string> {
    const { trees } = this;
    const files = (await this.history.readJson(`${id}.files`, ShownFiles)) ?? [];
    const unchanged = files.filter((file) => !file.id && !isAbsent(file));
    const [olds, missing] = await Promise.all([
      trees.filesIn(
        old,
        unchanged.map(({ from, path }) => from ?? path),
      ),
      trees.missing(files.flatMap((file) => (file.id && file.mode !== "160000" && !isAbsent(file) ? file.id : []))),
    ]);
    const entries = files.flatMap(({ path, from, mode, id }): TreeEntry[] => {
      if (mode === ABSENT.mode) return [{ ...ABSENT, path }];
      const before = olds.get(from ?? path);
      const entry = { path, mode: mode || (before?.mode ?? ""), id: id || (before?.id ?? "") };
      if (!entry.id || !entry.mode || missing.has(entry.id)) return [];
      return from ? [{ ...ABSENT, path: from }, entry] : [entry];
    });
    const shown = await trees.edited(old, entries);
    if (!ignoredSpace) return shown;
    const [all, drawn] = await Promise.all([trees.counts(old, shown), trees.counts(old, shown, "-w")]);
    const hiding = await this.withOtherNames(
      [...all.keys()].filter((path) => all.get(path) !== drawn.get(path)),
      old,
      shown,
    );
    return trees.withFilesOf(shown, old, (path) => hiding.has(path));
  }
}
