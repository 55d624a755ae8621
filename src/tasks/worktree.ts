import { WITHDRAW } from "../agents/launch-script.ts";
import { Queue } from "../async/queue.ts";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { MADE_BY_OVVI, removedWorktreesPath } from "../protocol/paths.ts";
import { brief } from "../protocol/text.ts";
import type { WorktreePlan } from "./worktree-plan.ts";

const DEADLINE_MS = 600_000;
const MAX_PRINTED = 64 * 1024;

/**
 * Makes the worktree, prints it, and waits for the word to keep it. However else the script ends, as on a full disk or
 * a cut link, it removes what it has made, unless the agent has started. It runs none of the repository's hooks.
 * A new task never gets the folder of a removed one, whose conversation may yet be resumed.
 */
const MAKE = `root=$1 parent=$2 name=$3 stem=$4 start=$5 how=$6 id=$7 stale=$8 folder= made=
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
taken() {
  [ -n "$(repo for-each-ref "refs/heads/$name$ending" "refs/remotes/*/$name$ending")" ] ||
    grep -sqF "$parent/$stem$ending\t" "${removedWorktreesPath("$HOME")}"
}
while [ "$how" = free ] && taken; do next; done
[ -z "$stale" ] || [ -e "$stale" ] || repo worktree remove "$stale" || exit
branch=$name$ending
[ "$how" = existing ] || { repo branch -q --no-track "$branch" "$start" && made=$branch; } || exit
listed=$(repo worktree list --porcelain) && mkdir -p "$parent" && parent=$(cd -P "$parent" && pwd) || exit
while [ -e "$parent/$stem$ending" ] || printf '%s\\n' "$listed" | grep -qxF "worktree $parent/$stem$ending"; do next; done
mkdir "$parent/$stem$ending" && folder=$parent/$stem$ending || exit
repo worktree add -q "$folder" "$branch" >&2 || exit
printf '%s\\n' "$made" >"$(git -C "$folder" rev-parse --absolute-git-dir)/${MADE_BY_OVVI}" || exit
printf '%s\\n' "$folder"
read -r word && [ "$word" = keep ] && trap - EXIT`;

export interface NewWorktree {
  folder: string;
  /** Keeps the worktree, or else removes it and its branch. It never throws, since the machine then decides alone. */
  settle(keep: boolean): Promise<void>;
}

/** `launch` is the id of the launch that the worktree is for. */
export async function makeWorktree(
  machine: Machine,
  root: string,
  plan: WorktreePlan,
  launch: string,
): Promise<NewWorktree> {
  const { branch, how, start, parent, stem, stale = "" } = plan;
  const argv = ["/bin/sh", "-c", MAKE, "ovvi-worktree", root, parent, branch, stem, start, how, launch, stale];
  const words = new Queue<Uint8Array>();
  const running = machine.process.run(
    { argv, env: { GIT_TERMINAL_PROMPT: "0", LC_MESSAGES: "C" } },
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
  // For each file that it cannot write, git leaves out the system's reason.
  const isFull = /No space left|quota exceeded|unable to write/i.test(complaint);
  const cause = isFull
    ? "its disk is full, or cannot be written"
    : brief(complaint.trim().split("\n").slice(-3).join(" "), 400);
  throw new OvviError("failed", `no worktree was made on ${machine.name}: ${cause || "git took over 10 minutes"}`);
}
