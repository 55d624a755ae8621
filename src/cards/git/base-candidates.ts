import { type BranchRecords, branchIn, fullName, isOwnCommit, plainName, type ReflogEntry, shortName } from "./refs.ts";

const DEFAULT_NAMES = ["main", "master"];
/** Work often starts from these, where a project has them, and a fresh clone has no record that says so. */
const INTEGRATION_NAMES = ["develop", "development"];
const PROJECT_REMOTES = ["upstream", "origin"];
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
  const named = (names: readonly string[]): string[] =>
    names.flatMap((name) => [...tips.keys()].filter((ref) => plainName(ref) === name));
  const candidate = (ref: string, isTrunk: boolean): Candidate => ({ ref, commit: tips.get(ref) ?? "", isTrunk });
  if (branch && isOnTrunk(records))
    return named([branch])
      .filter(remoteOf)
      .map((ref) => candidate(ref, true));
  const defaults = named(trunkNames(records));
  const remotes = projectRemotes(defaults, records);
  // Any other remote may only have been pushed to, as for a deployment, unless the branch has merged from it.
  const isKnown = (remote?: string): boolean =>
    !remote ||
    remotes.includes(remote) ||
    records.log.some(({ message }) => /^(merge|pull) /.test(message) && message.split(/[ /:]/).includes(remote));
  const shared = [...defaults, ...named(INTEGRATION_NAMES)].filter((ref) => isKnown(remoteOf(ref)));
  const all = [...shared.map((ref) => candidate(ref, remoteOf(ref) === remotes[0])), ...recordedStarts(records)].filter(
    ({ ref }) => plainName(ref) !== branch,
  );
  const unique = Map.groupBy(all, ({ commit, upTo }) => `${commit} ${upTo}`).values();
  return Array.from(unique, (same) => ({
    ...(same[0] as Candidate),
    isTrunk: same.some(({ isTrunk }) => isTrunk),
  })).slice(0, MAX_CANDIDATES);
}

/** Returns the remotes that stand for the project. Work has been merged once the first has it, or with none, a local trunk. */
function projectRemotes(defaults: readonly string[], records: BranchRecords): string[] {
  const followed = trunkNames(records).flatMap((name) => remoteOf(records.upstreams.get(name) ?? "") ?? []);
  const all = defaults.flatMap((ref) => remoteOf(ref) ?? []);
  const known = [...PROJECT_REMOTES, ...followed].filter((remote) => all.includes(remote));
  return known.length > 0 || defaults.some(branchIn) ? known : all;
}

function remoteOf(ref: string): string | undefined {
  return /^refs\/remotes\/([^/]+)/.exec(ref)?.[1];
}

/** Returns the commits that the branch's reflog shows to be its own work. */
export function ownCommits(records: BranchRecords): string[] {
  return sinceMade(records)
    .filter(isMadeHere)
    .map(({ commit }) => commit);
}

/** Leaves out what came before the branch was last made anew under the same name. */
function sinceMade({ log }: BranchRecords): ReflogEntry[] {
  const made = log.findIndex(({ message }) => message.startsWith("branch: "));
  return made < 0 ? log : log.slice(0, made + 1);
}

function isMadeHere(entry: ReflogEntry): boolean {
  return isOwnCommit(entry) || ![undefined, entry.commit].includes(rebasedOnto(entry));
}

function trunkNames({ defaults, initial }: BranchRecords): string[] {
  return [...new Set([...defaults.map(plainName), ...DEFAULT_NAMES, initial])];
}

function rebasedOnto({ message }: ReflogEntry): string | undefined {
  return /\(finish\): .* onto ([0-9a-f]{40,64})$/.exec(message)?.[1];
}

/** Returns the branches that this one was made from, reset to or rebased onto, each as it is now and as it was then. */
function recordedStarts(records: BranchRecords): Candidate[] {
  return sinceMade(records).flatMap((entry, at, log) => {
    const [, how, source] = /^(branch|reset): (?:Created from|Reset to|moving to) (.+)/.exec(entry.message) ?? [];
    const written = source && fullName(source, records);
    const start = written || how === "branch" ? entry.commit : rebasedOnto(entry);
    // A reset to where the branch has been before begins nothing, as when it is restored from a backup.
    if (!start || (how === "reset" && log.slice(at + 1).some(({ commit }) => commit === start))) return [];
    const visits = records.visits.filter(({ commit }) => commit === start);
    const isFetched = !visits.some((visit) => isMadeHere(visit) || /^rebase.*\((pick|continue)\)/.test(visit.message));
    // A commit that was made here is the work of the branch that made it, and any other that has it is a copy.
    const makers = visits.flatMap(({ ref, message }) =>
      message.startsWith("branch: ") ? [] : (branchIn(fullName(ref, records) ?? "") ?? []),
    );
    const refs = written ? [written] : branchesAt(start, entry.time, records);
    return refs
      .filter((ref) => isFetched || makers.includes(plainName(ref)))
      .flatMap((ref) => {
        const now = { ref, commit: records.tips.get(ref) ?? start, isTrunk: false };
        // What was fetched is other people's work even after they have rewritten their branch.
        return [
          now,
          isFetched && ref.startsWith("refs/remotes/") ? { ...now, commit: start } : { ...now, upTo: start },
        ];
      });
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
