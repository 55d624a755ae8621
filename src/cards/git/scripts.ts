import { BRANCH, REVIEWED, UNCOMMITTED } from "./arg.ts";
import { FIND_FORK, NEED_FORK } from "./base.ts";
import { REVIEWED_BASE } from "./reviewed.ts";
import { PRINT_STATUS } from "./status.ts";

const EMPTY_TREE = "$(git hash-object -t tree /dev/null)";
const GIT = 'git "$@" -c core.quotePath=false -c core.bigFileThreshold=4m';
/** Dirty submodules are ignored, because git would check each one under the submodule's own config. */
const AS_PATCH = "-p -M -l1000 --no-ext-diff --no-textconv --ignore-submodules=dirty";

/** An index entry with no times never matches its file, so git reads the file and the entry can have any hash. */
const OF_WORK_TREE = `${PRINT_STATUS}sed -n 's/^?? //p' "$scratch/status" >"$scratch/untracked"
[ ! -s "$scratch/untracked" ] ||
  sed -E -e '/\\/"?$/d' -e "s/^/100644 $base\t/" "$scratch/untracked" | git "$@" update-index --index-info
${GIT} diff-index ${AS_PATCH} "$base" --`;

export const COMMIT_FIELDS = ["%H", "%P", "%an", "%at", "%B"];
const OF_COMMIT = `git log -1 --format=format:${COMMIT_FIELDS.join("%x00")}%x00 "$change^{commit}" --
base=$(git rev-parse -q --verify "$change^") || base=${EMPTY_TREE}
${GIT} diff-tree -r ${AS_PATCH} "$base" "$change" --`;

const OF_RANGE = `${GIT} diff-tree -r ${AS_PATCH} "\${change%..*}" "\${change#*..}" --`;

/** Returns the `isolatedGit` script for a change. It prints the status or the commit's fields, then the patch. */
export function scriptFor(change: string): { before?: string; script: string } {
  if (change === UNCOMMITTED) return { script: `base=\${head:-${EMPTY_TREE}}\n${OF_WORK_TREE}` };
  if (change === BRANCH) return { before: NEED_FORK, script: `base=$fork\n${OF_WORK_TREE}` };
  if (change === REVIEWED) return { before: FIND_FORK, script: REVIEWED_BASE + OF_WORK_TREE };
  return { script: change.includes("..") ? OF_RANGE : OF_COMMIT };
}
