import type { MachineApi } from "../../machine/contract.ts";
import { annotate, remarkable } from "./annotate.ts";
import { type GitArg, isLive, UNCOMMITTED } from "./arg.ts";
import { isolatedGit } from "./isolated-git.ts";
import { pathsOf } from "./names.ts";
import { COMMIT_FIELDS, scriptFor } from "./scripts.ts";
import { MAX_SUBMODULES, readStatus } from "./status.ts";

const MAX_PATCH_MIB = 16;
const MAX_FILES = 3000;
const MAX_MESSAGE_LENGTH = 100_000;
const LEFT_OUT = `Later files are left out: a card shows at most ${MAX_FILES} files and ${MAX_PATCH_MIB} MiB of diff.`;
const NOT_ENTERED = `Uncommitted changes inside submodules are looked for only in the first ${MAX_SUBMODULES}.`;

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

export interface ReadOptions {
  signal?: AbortSignal;
  /** The last review's, which the change `reviewed` starts from. */
  snapshot?: string;
}

export async function readDiff(
  machine: MachineApi,
  arg: GitArg,
  { signal, snapshot = "" }: ReadOptions = {},
): Promise<GitDiff> {
  const { before, script } = scriptFor(arg.change);
  const options = { before, env: { OVVI_SNAPSHOT: snapshot }, limit: MAX_PATCH_MIB * 2 ** 20, signal };
  const { stdout, truncated } = await isolatedGit(machine, arg, script, options);
  if (!isLive(arg.change)) {
    const { commit, patch } = arg.change.includes("..") ? { commit: undefined, patch: stdout } : splitCommit(stdout);
    const { files, whole } = splitPatch(patch, truncated);
    return { commit, files, leftOut: whole ? undefined : LEFT_OUT };
  }
  // The status ends at the first empty line.
  const end = stdout[0] === 10 ? 1 : stdout.includes("\n\n") ? stdout.indexOf("\n\n") + 2 : stdout.length;
  const { entries, partial } = await readStatus(machine, arg.root, stdout.toString("latin1", 0, end), signal);
  const { files, whole } = splitPatch(stdout.subarray(end), truncated);
  const listed = annotate(files, arg.change === UNCOMMITTED ? entries : remarkable(entries), whole);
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
  const [hash = "", parents = "", author = "", seconds, message = ""] = COMMIT_FIELDS.map(() => {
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
