import { posix } from "node:path";
import { runGit } from "../cards/git/run.ts";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { isWithin, worktreesFolder } from "../protocol/paths.ts";
import { brief } from "../protocol/text.ts";
import type { Repository } from "./project.ts";

const MAX_BRANCH_BYTES = 200;

export interface WorktreePlan {
  branch: string;
  /** A `free` name gets a number if it is taken. A `new` branch must not exist, and an `existing` one is checked out. */
  how: "free" | "new" | "existing";
  start: string;
  /** The folder for the project's worktrees, and the name of this one, which gets a number if it is taken. */
  parent: string;
  stem: string;
  /** A worktree that has the branch, but whose folder has been deleted. git must forget it first. */
  stale?: string;
}

interface Wish {
  /** The name that the person has given, if any. */
  branch?: string;
  nameFromPrompt: string;
  from?: string;
  /** The folder of the conversation that is resumed. Its branch may exist, since it goes on with that work. */
  resumedFrom?: string;
}

/** Checks all that can be checked before anything is made. */
export async function planWorktree(
  machine: Machine,
  { home, repository }: { home: string; repository: Repository },
  { branch = "", nameFromPrompt, from = "", resumedFrom }: Wish,
): Promise<WorktreePlan> {
  const git = async (...args: string[]): Promise<string | undefined> => {
    const { code, stdout } = await runGit(machine, repository.root, args);
    return code === 0 ? stdout.toString() : undefined;
  };
  const isCommit = async (ref: string): Promise<boolean> =>
    Boolean(await git("rev-parse", "-q", "--verify", `${ref}^{commit}`));
  const refuse = (fault: string): OvviError => new OvviError("bad_argument", fault);
  const isWord = (name: string): boolean => !/^-|\0/.test(name) && Buffer.byteLength(name) <= MAX_BRANCH_BYTES;
  const noName = refuse(`${quoted(branch)} cannot be a branch's name; write one such as fix/login`);
  const noStart = refuse(`${repository.name} has no branch or commit ${quoted(from)} to start from`);
  if (!isWord(branch) || /^(head|@|refs\/.*)$/i.test(branch)) throw noName;
  if (!isWord(from)) throw noStart;

  const fetched = (name: string): string => `refs/remotes/origin/${name}`;
  const [format, remotes, isHere, isFetched, isFromHere, isFromFetched] = await Promise.all([
    branch && git("check-ref-format", `refs/heads/${branch}`),
    branch && git("remote"),
    branch && isCommit(`refs/heads/${branch}`),
    branch && isCommit(fetched(branch)),
    from && isCommit(from),
    from && isCommit(fetched(from)),
  ]);
  // A branch such as `origin/main` would hide the remote's own.
  if (format === undefined || (branch && remotes?.split("\n").includes(branch.split("/")[0] ?? ""))) throw noName;
  if (from && !isFromHere && !isFromFetched) throw noStart;
  const parent = `${worktreesFolder(home)}/${repository.name}`;
  if (isWithin(parent, repository.root))
    throw refuse(`a worktree would go into ${parent}, which is inside this checkout`);
  const holder = repository.worktrees.find((worktree) => branch && worktree.branch === branch);
  if (holder && !(holder.isGone && posix.dirname(holder.folder) === parent)) {
    const advice = holder.isGone
      ? "that folder is gone, so run `git worktree prune`"
      : "start there, or choose another name";
    throw refuse(`the branch ${branch} is checked out in ${holder.folder}; ${advice}`);
  }
  if (resumedFrom === undefined && (isHere || (isFetched && !from))) {
    const [where, ref] = isHere ? ["", branch] : [" on origin", `origin/${branch}`];
    throw refuse(
      `the branch ${branch} exists already${where}; choose another name, or start from ${ref} to have its work`,
    );
  }

  const name = branch || nameFromPrompt;
  // A conversation goes back into its own folder, by which its agent and its transcript know it.
  const [old = ""] = resumedFrom?.startsWith(`${parent}/`) ? posix.relative(parent, resumedFrom).split("/") : [];
  return {
    branch: name,
    how: isHere ? "existing" : branch ? "new" : "free",
    start: from ? (isFromHere ? from : fetched(from)) : isFetched ? fetched(branch) : repository.start,
    parent,
    stem: /^\.*$/.test(old) ? name.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "-").replace(/^-/, "_") : old,
    stale: holder?.folder,
  };
}

function quoted(name: string): string {
  return JSON.stringify(brief(name, 80));
}
