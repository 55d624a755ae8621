import { type BranchRecords, fullName, isOwnCommit, plainName, type ReflogEntry, shortName } from "./refs.ts";

const DEFAULT_NAMES = ["main", "master"];
/** Work often starts from these, where a project has them, and a fresh clone has no record that says so. */
const INTEGRATION_NAMES = ["develop", "development"];
const MAX_CANDIDATES = 24;

/** A branch from which the work may have begun. */
export interface Candidate {
  ref: string;
  commit: string;
  /** The commit at which the work began. With it, only that much of the ref counts, which leaves out what it has merged. */
  upTo?: string;
  /** A trunk is the base even if it has merged some of the work. Any other branch that has the work is a copy. */
  isTrunk: boolean;
}

/** Whether the branch is one that work is merged into. Its own work is then what its remotes lack. */
export function isOnTrunk(records: BranchRecords): boolean {
  return records.branch !== undefined && trunkNames(records).includes(records.branch);
}

/** Lists the possible bases, with those that are preferred in a tie first. */
export function candidatesFor(records: BranchRecords): Candidate[] {
  const { branch, tips } = records;
  const named = (names: readonly string[]): Candidate[] =>
    names.flatMap((name) =>
      [...tips].flatMap(([ref, commit]) => (plainName(ref) === name ? { ref, commit, isTrunk: true } : [])),
    );
  if (branch && isOnTrunk(records)) return named([branch]).filter(({ ref }) => ref.startsWith("refs/remotes/"));
  const others = [
    ...recordedStarts(records),
    ...named(INTEGRATION_NAMES).map((candidate) => ({ ...candidate, isTrunk: false })),
  ].filter(({ ref }) => plainName(ref) !== branch);
  const all = [...named(trunkNames(records)), ...others];
  const isFirst = ({ commit, upTo }: Candidate, at: number): boolean =>
    all.findIndex((one) => one.commit === commit && one.upTo === upTo) === at;
  return all.filter(isFirst).slice(0, MAX_CANDIDATES);
}

/** Returns the commits that the branch's reflog shows to be its own work. */
export function ownCommits({ log }: BranchRecords): string[] {
  const isRewrite = (entry: ReflogEntry): boolean => ![undefined, entry.commit].includes(rebasedOnto(entry));
  return log.filter((entry) => isOwnCommit(entry) || isRewrite(entry)).map(({ commit }) => commit);
}

function trunkNames({ defaults, initial }: BranchRecords): string[] {
  return [...new Set([...defaults.map(plainName), ...DEFAULT_NAMES, initial])];
}

function rebasedOnto({ message }: ReflogEntry): string | undefined {
  return /\(finish\): .* onto ([0-9a-f]{40,64})$/.exec(message)?.[1];
}

/** Returns the branches that this one was made from or rebased onto, each as it is now and as it was then. */
function recordedStarts(records: BranchRecords): Candidate[] {
  const { log, tips } = records;
  const made = log.findIndex(({ message }) => message.startsWith("branch: "));
  return log.slice(0, made < 0 ? undefined : made + 1).flatMap((entry) => {
    const source = /^branch: (?:Created from|Reset to) (.+)/.exec(entry.message)?.[1];
    const start = source ? entry.commit : rebasedOnto(entry);
    if (!start) return [];
    const written = source && fullName(source, records);
    const refs = written ? [written] : branchesAt(start, entry.time, records);
    return refs.flatMap((ref) =>
      [undefined, start].map((upTo) => ({ ref, commit: tips.get(ref) ?? start, upTo, isTrunk: false })),
    );
  });
}

/** Returns the branches that had been at a commit by that time, other than those that were made from this branch. */
function branchesAt(commit: string, time: number, records: BranchRecords): string[] {
  const { visits, tips, branch } = records;
  const byRef = Map.groupBy(
    visits.filter((visit) => visit.commit === commit),
    ({ ref }) => fullName(ref, records),
  );
  const isCopy = (visit: ReflogEntry): boolean => visit.message === `branch: Created from ${branch}`;
  const visited = [...byRef].flatMap(([ref, entries]) =>
    ref && entries.some((visit) => visit.time <= time && !isCopy(visit)) ? ref : [],
  );
  // A clone makes no reflog for its remote's branches.
  const cloned = [...tips].flatMap(([ref, tip]) =>
    tip === commit && ref.startsWith("refs/remotes/") && !byRef.has(ref) ? ref : [],
  );
  return [...visited, ...cloned].filter((ref) => shortName(ref) !== branch);
}
