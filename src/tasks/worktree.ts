import { WITHDRAW } from "../agents/launch-script.ts";
import { Queue } from "../async/queue.ts";
import { runGit } from "../cards/git/run.ts";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { worktreesFolder } from "../protocol/paths.ts";
import { brief } from "../protocol/text.ts";
import type { Repository } from "./project.ts";

const DEADLINE_MS = 600_000;
const MAX_BRANCH_BYTES = 200;
const MAX_PRINTED = 64 * 1024;

/** This file, in a worktree's own git folder, says that ovvi made the worktree. It names the branch if ovvi made that too. */
export const MADE_BY_OVVI = "ovvi";

/**
 * Makes the worktree, prints it, and waits for the word to keep it. However else the script ends, as on a full disk or
 * a cut link, it removes what it has made, unless the agent has started. It runs none of the repository's hooks.
 */
const MAKE = `root=$1 parent=$2 name=$3 stem=$4 start=$5 how=$6 id=$7 folder= made=
unset GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_INDEX_FILE
repo() { git -C "$root" -c core.hooksPath=/dev/null -c core.fsmonitor=false "$@" </dev/null; }
undo() {
  trap '' HUP PIPE TERM
  exec >/dev/null 2>&1
  ${WITHDRAW} || return
  [ -z "$folder" ] || repo worktree remove -f -f "$folder" || rm -rf "$folder"
  [ -z "$made" ] || repo branch -D "$made"
  rmdir "$parent"
}
trap undo EXIT
trap 'exit 1' HUP PIPE TERM
count=1 ending=
next() { count=$((count + 1)) ending=-$count; }
while [ "$how" = free ] && [ -n "$(repo for-each-ref "refs/heads/$name$ending" "refs/remotes/*/$name$ending")" ]; do next; done
branch=$name$ending
[ "$how" = existing ] || { repo branch -q --no-track "$branch" "$start" && made=$branch; } || exit
listed=$(repo worktree list --porcelain) && mkdir -p "$parent" && parent=$(cd -P "$parent" && pwd) || exit
while [ -e "$parent/$stem$ending" ] || printf '%s\\n' "$listed" | grep -qxF "worktree $parent/$stem$ending"; do next; done
mkdir "$parent/$stem$ending" && folder=$parent/$stem$ending || exit
repo worktree add -q "$folder" "$branch" >&2 || exit
printf '%s\\n' "$made" >"$(git -C "$folder" rev-parse --absolute-git-dir)/${MADE_BY_OVVI}" || exit
printf '%s\\n' "$folder"
read -r word && [ "$word" = keep ] && trap - EXIT`;

export interface WorktreePlan {
  branch: string;
  /** A `free` name gets a number if it is taken. A `new` branch must not exist, and an `existing` one is checked out. */
  how: "free" | "new" | "existing";
  start: string;
}

export interface NewWorktree {
  folder: string;
  /** Keeps the worktree, or else removes it and its branch. It never throws, since the machine then decides alone. */
  settle(keep: boolean): Promise<void>;
}

interface Wish {
  /** The name that the person has given, if any. */
  branch?: string;
  nameFromPrompt: string;
  from?: string;
  /** Whether a branch that exists may be checked out, as for a conversation that goes on with its work. */
  mayExist: boolean;
}

/** Checks all that can be checked before anything is made. */
export async function planWorktree(machine: Machine, repository: Repository, wish: Wish): Promise<WorktreePlan> {
  const { branch, from } = wish;
  const git = async (...args: string[]): Promise<boolean> => (await runGit(machine, repository.root, args)).code === 0;
  const isWord = (name: string): boolean => !/^-|\0/.test(name) && Buffer.byteLength(name) <= MAX_BRANCH_BYTES;
  const [isValid, exists, hasStart] = await Promise.all([
    !branch || (isWord(branch) && !["HEAD", "@"].includes(branch) && git("check-ref-format", `refs/heads/${branch}`)),
    branch && isWord(branch) && git("show-ref", "-q", "--verify", `refs/heads/${branch}`),
    !from || (isWord(from) && git("rev-parse", "-q", "--verify", `${from}^{commit}`)),
  ]);
  const refuse = (fault: string): OvviError => new OvviError("bad_argument", fault);
  const quoted = (name = ""): string => JSON.stringify(brief(name, 80));
  if (!isValid) throw refuse(`${quoted(branch)} cannot be a branch's name; write one such as fix/login`);
  if (!hasStart) throw refuse(`${repository.name} has no branch or commit ${quoted(from)} to start from`);
  const holder = branch && repository.worktrees.find((worktree) => worktree.branch === branch);
  if (holder)
    throw refuse(`the branch ${branch} is checked out in ${holder.folder}; start there, or choose another name`);
  if (exists && !wish.mayExist)
    throw refuse(`the branch ${branch} exists already; choose another name, and start from it if you want its work`);
  const how = exists ? "existing" : branch ? "new" : "free";
  return { branch: branch || wish.nameFromPrompt, how, start: from || repository.start };
}

/** `launch` is the id of the launch that the worktree is for. */
export async function makeWorktree(
  machine: Machine,
  { home, repository }: { home: string; repository: Repository },
  { branch, how, start }: WorktreePlan,
  launch: string,
): Promise<NewWorktree> {
  const parent = `${worktreesFolder(home)}/${repository.name}`;
  if (`${parent}/`.startsWith(`${repository.root}/`))
    throw new OvviError("bad_argument", `a worktree would go into ${parent}, which is inside this checkout`);
  const stem = branch.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "-").replace(/^-/, "_");
  const argv = ["/bin/sh", "-c", MAKE, "ovvi-worktree", repository.root, parent, branch, stem, start, how, launch];
  const words = new Queue<Uint8Array>();
  const running = machine.process.run(
    { argv, env: { GIT_TERMINAL_PROMPT: "0" } },
    AbortSignal.timeout(DEADLINE_MS),
    words,
  );
  const outputs = running[Symbol.asyncIterator]();
  async function settle(keep: boolean): Promise<void> {
    if (keep) words.push(Buffer.from("keep\n"));
    words.end();
    while (!(await outputs.next().catch(() => ({ done: true }))).done);
  }
  const printed = { stdout: Buffer.alloc(0), stderr: Buffer.alloc(0) };
  for (let next = await outputs.next(); !next.done; next = await outputs.next()) {
    if ("code" in next.value) continue;
    const [name, bytes] =
      "stdout" in next.value ? (["stdout", next.value.stdout] as const) : (["stderr", next.value.stderr] as const);
    printed[name] = Buffer.concat([printed[name], bytes]).subarray(-MAX_PRINTED);
    const folder = /^(\/.*)\n/.exec(printed.stdout.toString())?.[1];
    if (folder) return { folder, settle };
  }
  words.end();
  const complaint = printed.stderr.toString().replace(/\b(fatal|error): /g, "");
  const cause = /No space left|quota exceeded/i.test(complaint)
    ? "its disk is full"
    : brief(complaint.slice(-400), 400);
  throw new OvviError("failed", `no worktree was made on ${machine.name}: ${cause || "git took over 10 minutes"}`);
}
