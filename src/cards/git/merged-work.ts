import { inRepository } from "./isolated-git.ts";
import { pathsOf, splitDiffs } from "./names.ts";
import { checkoutIn, isOwnCommit, parseReflog, REFLOG, type ReflogEntry } from "./refs.ts";
import type { Trees } from "./trees.ts";

const [MAX_REFLOG, MAX_COMMITS] = [5000, 500];
const PATCH = "-r -p -U0 --full-index --no-renames --no-ext-diff --no-textconv";
const GIT = "git -c core.quotePath=false -c core.bigFileThreshold=4m --literal-pathspecs";

interface Question {
  branch?: string;
  /** The base at the last round, and what had been seen by then. */
  oldFork: string;
  seen: string;
  /** The base now, and the last commit that the two bases share. */
  fork: string;
  common: string;
}

/**
 * Returns the files in which the base has gained work of the branch that no round has shown, as after a squash merge.
 * A squash leaves no link to the commits, so their lines are looked for. Without a reflog it returns undefined.
 */
export async function filesWithMergedWork(trees: Trees, question: Question): Promise<string[] | undefined> {
  const { branch, oldFork, seen, fork, common } = question;
  const commits = await commitsMadeOn(trees, branch);
  if (!commits) return undefined;
  if (commits.length === 0) return [];
  // A merge is compared with what it merged, which leaves the branch's work and whatever was added by hand.
  const script = `git rev-list --no-walk --parents --ignore-missing --stdin | sed -E 's/ .* / /' |
  ${GIT} diff-tree --stdin --root --no-commit-id ${PATCH}`;
  const own = changedLines(await trees.run(script, `${commits.join("\n")}\n`));
  if (own.size === 0) return [];
  const since = async (old: string, tree: string): Promise<ReturnType<typeof changedLines>> => {
    const script = `xargs -0 ${GIT} diff-tree ${PATCH} "$OLD" "$NOW" --`;
    return changedLines(await trees.run(script, [...own.keys()].join("\0"), { OLD: old, NOW: tree }));
  };
  const [gained, shown, lacked, existing] = await Promise.all([
    since(common, fork),
    since(oldFork, seen),
    since(seen, fork),
    trees.filesIn(common, [...own.keys()]),
  ]);
  return [...own].flatMap(([path, counts]) => {
    const lines = [...counts.keys()];
    // A blank line or a closing bracket is in everybody's changes.
    const telling = lines.filter((line) => /[\w\x80-\xff]/.test(line));
    const isUnseen = (line: string): boolean => (gained.get(path)?.get(line) ?? 0) > (shown.get(path)?.get(line) ?? 0);
    // A line that was removed from a file which is new to the base is in none of the base's changes.
    const isNewFile = gained.has(path) && !existing.has(path);
    const isDropped = (line: string): boolean => isNewFile && line[0] === "-" && lacked.get(path)?.has(line) === true;
    return (telling.length > 0 ? telling : lines).some((line) => isUnseen(line) || isDropped(line)) ? path : [];
  });
}

/** HEAD's reflog is read too, because a branch loses its own when it is deleted and made again. */
async function commitsMadeOn({ machine, root }: Trees, branch?: string): Promise<string[] | undefined> {
  const script = `${REFLOG}reflog -${MAX_REFLOG} HEAD
echo
[ -z "$OVVI_BRANCH" ] || reflog -${MAX_REFLOG} "refs/heads/$OVVI_BRANCH"`;
  const { stdout } = await inRepository(machine, root, script, {
    env: { OVVI_BRANCH: branch ?? "" },
    limit: 8 * 2 ** 20,
  });
  const [ofHead = [], ofBranch = []] = `\n${stdout}`.split("\n\n").map((log) => parseReflog(log.split("\n")));
  if (ofHead.length + ofBranch.length === 0) return undefined;
  const entries = [...ofBranch, ...whileOn(branch, ofHead)].filter(isWritten).sort((a, b) => b.time - a.time);
  return [...new Set(entries.map(({ commit }) => commit))].slice(0, MAX_COMMITS);
}

/** Returns the entries of HEAD's reflog from the times when the branch was checked out, or when none was. */
function whileOn(branch: string | undefined, log: readonly ReflogEntry[]): ReflogEntry[] {
  const isIt = (name: string): boolean => (branch === undefined ? /^[0-9a-f]{40,}$/.test(name) : name === branch);
  const last = log.map(checkoutIn).find(Boolean);
  let isOn = branch === undefined || !last || isIt(last.to);
  return log.filter((entry) => {
    const left = checkoutIn(entry)?.from;
    if (left) isOn = isIt(left);
    return isOn;
  });
}

/** Lines can also be written while a rebase has stopped at a conflict. */
function isWritten(entry: ReflogEntry): boolean {
  return isOwnCommit(entry) || /^(rebase|pull)[^:]*\((continue|squash|fixup)\)/.test(entry.message);
}

/** Counts each file's added and removed lines, with their signs. A new mode or new binary contents counts as a line. */
function changedLines(patch: string): Map<string, Map<string, number>> {
  const files = new Map<string, Map<string, number>>();
  for (const diff of splitDiffs(Buffer.from(patch, "latin1"))) {
    const { path } = pathsOf(diff);
    const counts = files.get(path) ?? new Map<string, number>();
    files.set(path, counts);
    const text = diff.toString("latin1");
    const hunks = text.indexOf("\n@@ ");
    const lines = hunks < 0 ? text.match(/(?<=\nindex \w+\.\.)\w+/) : text.slice(hunks).match(/(?<=\n)[-+][^\n]*/g);
    for (const line of [...(lines ?? []), ...(text.match(/(?<=\n)new mode \d+/) ?? [])])
      counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  return files;
}
