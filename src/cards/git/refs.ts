import type { MachineApi } from "../../machine/contract.ts";
import { inRepository } from "./isolated-git.ts";

const [MAX_REFLOG, MAX_MOVES] = [1000, 300];
const HEADS = "refs/heads/";

/** Sets `$branch` to the ref that is checked out. A rebase detaches HEAD, but is still work on its branch. */
export const FIND_BRANCH = `branch=$(git symbolic-ref -q HEAD) ||
  branch=$(cat "$own/rebase-merge/head-name" "$own/rebase-apply/head-name" 2>/dev/null) || :
`;

/** Defines `reflog`, which prints `<commit> <ref>@{<seconds>} <message>` for each entry, newest first. */
export const REFLOG = `reflog() { git -c log.showSignature=false log -g --date=unix --format='%H %gD %gs' "$@" -- 2>/dev/null || :; }
`;

const READ = `${FIND_BRANCH}${REFLOG}branch=\${OVVI_BRANCH:-$branch}
printf '%s\\n' "$head" "$branch" "$(git config init.defaultBranch | sed 1q)"
git for-each-ref --format='R %(objectname) %(refname) %(symref) %(upstream)' refs/heads refs/remotes
reflog -${MAX_MOVES} HEAD | sed 's/^/H /'
case $branch in ${HEADS}*) ;; *) exit 0 ;; esac
log=$(reflog -${MAX_REFLOG} "$branch")
printf '%s\\n' "$log" | sed 's/^/L /'
starts=$(printf '%s\\n' "$log" | sed -n -E -e '/ reset: moving to HEAD/d' -e 's/^([0-9a-f]+) [^ ]+ (branch|reset): .*/\\1/p' \\
  -e 's/.* onto ([0-9a-f]+)$/\\1/p' | sed 50q)
reflog HEAD --branches --remotes | grep -F -e "\${starts:-Branch: renamed}" -e 'Branch: renamed' | sed -e 's/^/V /' -e 5000q`;

export interface ReflogEntry {
  commit: string;
  ref: string;
  /** In seconds since 1970. */
  time: number;
  message: string;
}

/** What git has recorded about one branch, and about the others. Refs have their full names. */
export interface BranchRecords {
  /** It is empty before the first commit. */
  head: string;
  /** A detached HEAD has no branch. */
  branch?: string;
  /** The setting `init.defaultBranch`. */
  initial: string;
  tips: Map<string, string>;
  /** The branches that the remotes call their default. */
  defaults: string[];
  /** The ref that each local branch follows, by the branch's name. */
  upstreams: Map<string, string>;
  /** The branch's own reflog, newest first. */
  log: ReflogEntry[];
  /** The latest entries of HEAD's reflog, newest first. */
  moves: ReflogEntry[];
  /** The times at which HEAD or any branch stood where this one began, or where it was rebased to, and every renaming. */
  visits: ReflogEntry[];
}

/** Reads the records of `branch`, or else of the branch that is checked out. */
export async function readRecords(
  machine: MachineApi,
  root: string,
  branch?: string,
  signal?: AbortSignal,
): Promise<BranchRecords> {
  const options = { env: { OVVI_BRANCH: branch ? HEADS + branch : "" }, limit: 16 * 2 ** 20, signal };
  const { stdout } = await inRepository(machine, root, READ, options);
  const [head = "", ref = "", initial = "", ...lines] = stdout.toString().split("\n");
  const marked = (mark: string): string[] => lines.flatMap((line) => (line[0] === mark ? line.slice(2) : []));
  const refs = marked("R").map((line) => line.split(" "));
  return {
    head,
    branch: branchIn(ref),
    initial,
    tips: new Map(refs.flatMap(([commit = "", name = "", target]) => (target ? [] : [[name, commit]]))),
    defaults: refs.flatMap(([, name, target]) => (target && name?.endsWith("/HEAD") ? target : [])),
    upstreams: new Map(refs.flatMap(([, name = "", , upstream]) => (upstream ? [[shortName(name), upstream]] : []))),
    log: parseReflog(marked("L")),
    moves: parseReflog(marked("H")),
    visits: parseReflog(marked("V")),
  };
}

export function parseReflog(lines: readonly string[]): ReflogEntry[] {
  return lines.flatMap((line) => {
    const [, commit, name = "", time, message = ""] = /^([0-9a-f]{40,64}) (\S+)@\{(\d+)\} ?(.*)/.exec(line) ?? [];
    return commit ? { commit, ref: name, time: Number(time), message } : [];
  });
}

/** Whether the entry records a commit that was made here, and not one that was fetched or merged. */
export function isOwnCommit({ message }: ReflogEntry): boolean {
  return /^(commit|cherry-pick|revert|am)\b/.test(message);
}

/** Returns the branch or the commit that HEAD left, and the one that it went to, if the entry records a checkout. */
export function checkoutIn({ message }: ReflogEntry): { from: string; to: string } | undefined {
  const [, from, to] = /^checkout: moving from (\S+) to (.+)/.exec(message) ?? [];
  return from && to ? { from, to } : undefined;
}

/** Returns the name of a local branch, or undefined for any other ref. */
export function branchIn(ref: string): string | undefined {
  return ref.startsWith(HEADS) ? ref.slice(HEADS.length) : undefined;
}

/** Returns `main` or `origin/main`, as the person writes it. */
export function shortName(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes)\//, "");
}

/** Returns the name that a local branch shares with its copies on the remotes. */
export function plainName(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, "");
}

/** Returns the full name of a local or remote branch, if there is such a branch. */
export function fullName(name: string, { tips }: Pick<BranchRecords, "tips">): string | undefined {
  return [name, HEADS + name, `refs/remotes/${name}`].find((ref) => tips.has(ref));
}
