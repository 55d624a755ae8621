import type { MachineApi } from "../../machine/contract.ts";
import { abbreviate, isHash } from "../../text/git-arg.ts";
import { type Candidate, candidatesFor, isOnTrunk, ownCommits } from "./base-candidates.ts";
import { inRepository } from "./isolated-git.ts";
import { type BranchRecords, branchIn, plainName, shortName } from "./refs.ts";

/** For each candidate, prints where `$tip` left it, how many commits ago, and any own commit that it has and no trunk has. */
const MEASURE = `read -r tip trunks
read -r own
while read -r commit start; do
  fork=$(git merge-base --octopus "$commit" $start "$tip" 2>/dev/null) || { echo; continue; }
  holds=
  [ -z "$own" ] ||
    holds=$(git rev-list -10000 "$fork" --not $trunks | grep -F "$(printf '%s\\n' $own)" | sed 1q)
  echo "$fork $(git rev-list --count "$fork..$tip") $holds"
done`;

/** Where a branch's own work began. */
export interface Base {
  fork: string;
  /** The branch or the commit that the work began from. A default branch with no remote has none. */
  ref?: string;
  /** A remote's copy of that branch, if it lacks some of the commits before `fork`, and how many. */
  unpushed?: { ref: string; commits: number };
}

interface Question {
  root: string;
  records: BranchRecords;
  /** The commit at which the work ends. */
  tip: string;
  /** A ref's full name or a commit's hash, which the person or the agent has chosen as the base. */
  chosen?: string;
  signal?: AbortSignal;
}

/** Finds the latest commit before which all is another branch's work, or else returns the reason that there is none. */
export async function findBase(machine: MachineApi, question: Question): Promise<Base | { why: string }> {
  const { root, records, tip, chosen, signal } = question;
  if (!tip) return { why: `${root} has no commits yet, so no branch; 'git . uncommitted' shows its files` };
  const given = chosen && (isHash(chosen) ? chosen : records.tips.get(chosen));
  const candidates: Candidate[] = given ? [{ ref: chosen, commit: given, isTrunk: true }] : candidatesFor(records);
  if (candidates.length === 0 && isOnTrunk(records)) return { fork: tip };
  if (candidates.length === 0)
    return { why: `${root} has no default branch, and no record of where this one began; name a base with --base` };

  const trunks = candidates.flatMap(({ commit, isTrunk }) => (isTrunk ? commit : []));
  const lines = [
    [tip, ...trunks].join(" "),
    ownCommits(records).join(" "),
    ...candidates.map(({ commit, upTo = "" }) => `${commit} ${upTo}`),
  ];
  const { stdout } = await inRepository(machine, root, MEASURE, {
    stdin: Buffer.from(`${lines.join("\n")}\n`),
    signal,
  });
  const measures = stdout.toString().split("\n");
  const measured = candidates
    .flatMap(({ ref }, at) => {
      const [fork, count, ownCommit] = measures[at]?.split(" ") ?? [];
      return fork ? { ref, fork, count: Number(count), isCopy: Boolean(ownCommit) } : [];
    })
    .sort((a, b) => Number(a.isCopy) - Number(b.isCopy) || a.count - b.count);
  const [best] = measured;
  if (best) {
    const remote = measured.find(({ ref }) => ref.startsWith("refs/remotes/") && plainName(ref) === branchIn(best.ref));
    const unpushed =
      remote && remote.count > best.count ? { ref: remote.ref, commits: remote.count - best.count } : undefined;
    return { fork: best.fork, ref: best.ref, unpushed };
  }
  const name = baseName(candidates[0]?.ref ?? "");
  return {
    why: `${root} has no commit that HEAD and ${name} share; fetch more if the clone is shallow, or open 'git . ${name}..HEAD'`,
  };
}

export function baseName(ref: string): string {
  return abbreviate(shortName(ref));
}
