import type { MachineApi } from "../../machine/contract.ts";
import { annotate, entriesForAnyBase } from "./annotate.ts";
import { type GitArg, isLive, UNCOMMITTED } from "./arg.ts";
import { type Commit, splitCommit } from "./commit.ts";
import { isolatedGit } from "./isolated-git.ts";
import { pathsOf } from "./names.ts";
import { scriptFor } from "./scripts.ts";
import { MAX_SUBMODULES, readGitStatus } from "./status.ts";

const MAX_PATCH_MIB = 16;
const MAX_FILES = 3000;
const WHOLE = { bytes: MAX_PATCH_MIB * 2 ** 20, files: MAX_FILES };
const FIRST_SCREEN = { bytes: 256 * 1024, files: 30 };
const LEFT_OUT = `Later files are left out: a card shows at most ${MAX_FILES} files and ${MAX_PATCH_MIB} MiB of diff.`;
const NOT_ENTERED = `Uncommitted changes inside submodules are looked for only in the first ${MAX_SUBMODULES}.`;

export interface GitDiff {
  commit?: Commit;
  /** The unified diff of each path. A path that changed its type has two: a deletion and an addition. */
  files: Buffer[];
  /** A sentence that says what is missing, if a limit was reached. */
  leftOut?: string;
  /** Set if `files` has only the first files, because `early` was given. */
  partial?: boolean;
}

export interface ReadOptions {
  signal?: AbortSignal;
  /** The last review's snapshot, from which the change `reviewed` starts. */
  snapshot?: string;
  /** Stops once there is enough to fill a screen. */
  early?: boolean;
}

export async function readDiff(
  machine: MachineApi,
  arg: GitArg,
  { signal, snapshot = "", early }: ReadOptions = {},
): Promise<GitDiff> {
  const { before, script } = scriptFor(arg.change);
  const most = early ? FIRST_SCREEN : WHOLE;
  const cutShort = early ? { partial: true } : { leftOut: LEFT_OUT };
  const options = { before, env: { OVVI_SNAPSHOT: snapshot }, limit: most.bytes, signal };
  const { stdout, truncated } = await isolatedGit(machine, arg, script, options);
  if (!isLive(arg.change)) {
    const { commit, patch } = arg.change.includes("..") ? { commit: undefined, patch: stdout } : splitCommit(stdout);
    const { files, whole } = splitPatch(patch, truncated, most.files);
    return { commit, files, ...(!whole && cutShort) };
  }
  // The status ends at the first empty line.
  const end = stdout[0] === 10 ? 1 : stdout.includes("\n\n") ? stdout.indexOf("\n\n") + 2 : stdout.length;
  const { entries, partial } = await readGitStatus(machine, arg.root, stdout.toString("latin1", 0, end), signal);
  const { files, whole } = splitPatch(stdout.subarray(end), truncated, most.files);
  const listed = annotate(files, arg.change === UNCOMMITTED ? entries : entriesForAnyBase(entries), whole);
  if (!whole || listed.length > most.files) return { files: listed.slice(0, most.files), ...cutShort };
  return { files: listed, leftOut: partial ? NOT_ENTERED : undefined };
}

function splitPatch(patch: Buffer, truncated: boolean, maxFiles: number): { files: Buffer[]; whole: boolean } {
  const files: Buffer[] = [];
  let start = 0;
  let last: string | undefined;
  while (start < patch.length) {
    const next = patch.indexOf("\ndiff --git ", start) + 1;
    if (next === 0 && truncated) break;
    const diff = patch.subarray(start, next || patch.length);
    const { path } = pathsOf(diff);
    if (path !== last && files.length === maxFiles) break;
    files.push(path === last ? Buffer.concat([...files.splice(-1), diff]) : diff);
    [start, last] = [next || patch.length, path];
  }
  return { files, whole: !truncated && start === patch.length };
}

/** Returns the change as one plain unified diff. If a limit was reached, the last line says so. */
export function plainPatch({ files, leftOut }: GitDiff): string {
  return Buffer.concat(files).toString() + (leftOut ? `${leftOut}\n` : "");
}
