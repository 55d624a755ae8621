import { posix } from "node:path";
import { HAS_GIT, runGit, runRestricted } from "../cards/git/run.ts";
import type { Config } from "../config/schema.ts";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { brief } from "../protocol/text.ts";

const MAX_BRANCHES = 200;

/**
 * Prints a named fact on each line, and then the worktrees. New work starts from the default branch as it is here,
 * unless the last fetch has brought a later state of it.
 */
const READ = `echo "home $(cd -P ~ && pwd)"
cd "$1" && ${HAS_GIT} && root=$(git rev-parse --show-toplevel) || exit 0
echo "root $root"
has() { git rev-parse -q --verify "$1^{commit}" >/dev/null; }
start() {
  for name in $(git symbolic-ref -q refs/remotes/origin/HEAD | cut -d/ -f4-) main master; do
    own=refs/heads/$name fetched=refs/remotes/origin/$name
    if has "$own"; then
      has "$fetched" && ! git merge-base --is-ancestor "$fetched" "$own" &&
        git merge-base --is-ancestor "$own" "$fetched" && own=$fetched
      echo "$own"; return
    fi
    has "$fetched" && { echo "$fetched"; return; }
  done
  has HEAD && { git symbolic-ref -q HEAD || git rev-parse HEAD; }
}
echo "start $(start)"
git worktree list --porcelain`;

export interface Repository {
  /** The top of the work tree that the folder is in. */
  root: string;
  /** The repository's first checkout, which stands for the project. */
  main: string;
  name: string;
  /** The full name of the default branch. */
  start: string;
  worktrees: { folder: string; branch?: string; isGone: boolean }[];
}

/** A folder that a task can start in. If no worktree can be made for it, `why` says so. */
export type Project = { folder: string; home: string } & (
  | { repository: Repository; why?: undefined }
  | { repository?: undefined; why: string }
);

/** `path` is absolute, or begins with `~/`. */
export async function readProject(machine: Machine, path: string): Promise<Project> {
  const refuse = (fault: string): OvviError => new OvviError("bad_argument", `${brief(path, 300)} ${fault}`);
  if (!/^(~$|~?\/)/.test(path)) throw refuse("is not a whole path; begin it with / or ~/");
  const found = await machine.files.stat({ path: path === "~" ? "~/" : path });
  if (found?.kind !== "folder") throw refuse(`${found ? "is not a folder" : "does not exist"} on ${machine.name}`);
  const folder = found.real;
  if (/\p{Cc}/u.test(folder)) throw refuse("has a control character in its name");
  const { stdout, stderr, code } = await runRestricted(machine, ["/bin/sh", "-c", READ, "ovvi-git", folder], {});
  if (code === null) throw new OvviError("failed", `git on ${machine.name} gave no answer about ${folder}`);
  const printed = stdout.toString();
  const [home = "", root, start] = ["home", "root", "start"].map((name) => factIn(printed, name));
  const without = (why: string): Project => ({ folder, home, why });
  if (!root && stderr && !stderr.includes("not a git repository"))
    return without(`git cannot read ${folder}: ${brief(stderr, 300)}`);
  if (!root) return without(`${folder} is not in a git repository`);
  if (root === home) return without("the repository is the whole home folder");
  if (!start) return without(`${root} has no commits yet`);
  const worktrees = printed.split("\n\n").flatMap((entry) => {
    const folder = factIn(entry, "worktree");
    return folder
      ? { folder, branch: factIn(entry, "branch")?.replace("refs/heads/", ""), isGone: /^prunable/m.test(entry) }
      : [];
  });
  // A submodule's first checkout is listed as its git folder.
  const main = worktrees[0] && !worktrees[0].folder.includes("/.git/") ? worktrees[0].folder : root;
  const name = posix.basename(main.replace(/\/\.(git|bare)$/, ""), ".git");
  return { folder, home, repository: { root, main, name, start, worktrees } };
}

function factIn(printed: string, name: string): string | undefined {
  return new RegExp(`^${name} (.+)$`, "m").exec(printed)?.[1];
}

/** Lists the branches that a task can start from, the most recently changed first. */
export async function recentBranches(machine: Machine, { root }: Repository): Promise<string[]> {
  const format = "--format=%(if)%(symref)%(then)%(else)%(refname:lstrip=2)%(end)";
  const args = [
    "for-each-ref",
    "--sort=-committerdate",
    `--count=${MAX_BRANCHES}`,
    format,
    "refs/heads",
    "refs/remotes",
  ];
  return (await runGit(machine, root, args)).stdout.toString().split("\n").filter(Boolean);
}

/** Returns the setup command that the listener's config names for the project. Nothing in the repository can name one. */
export async function setupCommand(
  machine: Machine,
  { main }: Repository,
  projects: Config["project"],
): Promise<string | undefined> {
  const isOn = (name = machine.name): boolean => name.toLowerCase() === machine.name.toLowerCase();
  // An entry that names the machine comes before one that is for every machine.
  const entries = projects.filter((one) => isOn(one.machine)).sort((a, b) => Number(!a.machine) - Number(!b.machine));
  const folders = await Promise.all(entries.map(({ path }) => machine.files.stat({ path }).catch(() => null)));
  return entries.find((_, at) => folders[at]?.real === main)?.setup.trim() || undefined;
}
