import type { MachineApi } from "../../machine/contract.ts";
import { annotate } from "./annotate.ts";
import { type GitArg, UNCOMMITTED } from "./arg.ts";
import { isolatedGit } from "./isolated-git.ts";
import { pathsOf } from "./names.ts";
import { MAX_SUBMODULES, PRINT_STATUS, readStatus } from "./status.ts";

const MAX_PATCH_MIB = 16;
const MAX_FILES = 3000;
const MAX_MESSAGE_LENGTH = 100_000;
const LEFT_OUT = `Later files are left out: a card shows at most ${MAX_FILES} files and ${MAX_PATCH_MIB} MiB of diff.`;
const NOT_ENTERED = `Uncommitted changes inside submodules are looked for only in the first ${MAX_SUBMODULES}.`;

const EMPTY_TREE = "$(git hash-object -t tree /dev/null)";
const GIT = 'git "$@" -c core.quotePath=false -c core.bigFileThreshold=4m';
/** To find a submodule dirty, git would run in it, under its config. */
const AS_PATCH = "-p -M -l1000 --no-ext-diff --no-textconv --ignore-submodules=dirty";

/** An entry with no times never matches its file, so git reads the file and any hash will do for the entry. */
const OF_WORK_TREE = `${PRINT_STATUS}base=\${head:-${EMPTY_TREE}}
sed -n 's/^?? //p' "$scratch/status" >"$scratch/untracked"
[ ! -s "$scratch/untracked" ] ||
  sed -E -e '/\\/"?$/d' -e "s/^/100644 $base\t/" "$scratch/untracked" | git "$@" update-index --index-info
${GIT} diff-index ${AS_PATCH} "$base" --`;

const FIELDS = ["%H", "%P", "%an", "%at", "%B"];
const OF_COMMIT = `git log -1 --format=format:${FIELDS.join("%x00")}%x00 "$change^{commit}" --
base=$(git rev-parse -q --verify "$change^") || base=${EMPTY_TREE}
${GIT} diff-tree -r ${AS_PATCH} "$base" "$change" --`;

export interface Commit {
  hash: string;
  /** The diff is against the first. */
  parents: string[];
  author: string;
  /** In milliseconds since 1970. */
  time: number;
  message: string;
}

export interface GitDiff {
  commit?: Commit;
  /** The unified diff of each path. One that changed its type has two: a deletion and an addition. */
  files: Buffer[];
  /** Says so, if a limit was reached. */
  leftOut?: string;
}

export async function readDiff(machine: MachineApi, arg: GitArg, signal?: AbortSignal): Promise<GitDiff> {
  const script = arg.change === UNCOMMITTED ? OF_WORK_TREE : OF_COMMIT;
  const { stdout, truncated } = await isolatedGit(machine, arg, script, { limit: MAX_PATCH_MIB * 2 ** 20, signal });
  if (arg.change !== UNCOMMITTED) {
    const { commit, patch } = splitCommit(stdout);
    const { files, whole } = splitPatch(patch, truncated);
    return { commit, files, leftOut: whole ? undefined : LEFT_OUT };
  }
  // The status ends at the first empty line.
  const end = stdout[0] === 10 ? 1 : stdout.includes("\n\n") ? stdout.indexOf("\n\n") + 2 : stdout.length;
  const { entries, partial } = await readStatus(machine, arg.root, stdout.toString("latin1", 0, end), signal);
  const { files, whole } = splitPatch(stdout.subarray(end), truncated);
  const listed = annotate(files, entries, whole);
  const leftOut = !whole || listed.length > MAX_FILES ? LEFT_OUT : partial ? NOT_ENTERED : undefined;
  return { files: listed.slice(0, MAX_FILES), leftOut };
}

function splitPatch(patch: Buffer, truncated: boolean): { files: Buffer[]; whole: boolean } {
  const files: Buffer[] = [];
  let start = 0;
  let last: string | undefined;
  while (start < patch.length) {
    const next = patch.indexOf("\ndiff --git ", start) + 1;
    if (next === 0 && truncated) break;
    const diff = patch.subarray(start, next || patch.length);
    const { path } = pathsOf(diff);
    if (path !== last && files.length === MAX_FILES) break;
    files.push(path === last ? Buffer.concat([...files.splice(-1), diff]) : diff);
    [start, last] = [next || patch.length, path];
  }
  return { files, whole: !truncated && start === patch.length };
}

/** The change as one plain unified diff. If a limit was reached, its last line says so. */
export function plainPatch({ files, leftOut }: GitDiff): string {
  return Buffer.concat(files).toString() + (leftOut ? `${leftOut}\n` : "");
}

function splitCommit(output: Buffer): { commit: Commit; patch: Buffer } {
  let start = 0;
  const [hash = "", parents = "", author = "", seconds, message = ""] = FIELDS.map(() => {
    const found = output.indexOf(0, start);
    const end = found < 0 ? output.length : found;
    const field = output.toString("utf8", start, Math.min(end, start + MAX_MESSAGE_LENGTH));
    start = end + 1;
    return field;
  });
  const time = Number(seconds) * 1000;
  const commit = { hash, parents: parents.split(" ").filter(Boolean), author, time, message: message.trim() };
  return { commit, patch: output.subarray(start) };
}
