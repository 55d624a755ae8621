import type { MachineApi } from "../../machine/contract.ts";
import { abbreviate, type GitArg, isHash, UNCOMMITTED } from "../../text/git-arg.ts";
import { markedText } from "../../text/marked-bytes.ts";
import { annotate, entriesForAnyBase } from "./annotate.ts";
import { type Commit, splitCommit } from "./commit.ts";
import { isolatedGit } from "./isolated-git.ts";
import { pathsOf, splitDiffs } from "./names.ts";
import { type DiffForm, MOVED, scriptFor } from "./scripts.ts";
import type { Sides } from "./sides.ts";
import { MAX_SUBMODULES, readGitStatus } from "./status.ts";

const MIB = 2 ** 20;
export const MAX_FILE_MIB = 16;
const MAX_LISTED = 50_000;
/** How much each kind of reading takes. A file of more than `largest` MiB comes without its lines. */
const FIRST_SCREEN = { largest: 1, bytes: MIB / 4, files: 30 };
const WITH_LINES = { largest: 1, bytes: 16 * MIB, files: 3000 };
const LISTING = { largest: 0, bytes: 32 * MIB, files: MAX_LISTED };
const SIGNS = { largest: 1, bytes: 4 * MIB, files: 20_000 };
const LEFT_OUT = `Later files are left out: a card lists at most ${MAX_LISTED.toLocaleString("en")} files.`;
const NOT_ENTERED = `Uncommitted changes inside submodules are looked for only in the first ${MAX_SUBMODULES}.`;

export interface GitDiff {
  sides: Sides;
  commit?: Commit;
  /** The unified diff of each path. A path that changed its type has two: a deletion and an addition. */
  files: Buffer[];
  /** The paths, in Latin-1, whose contents may be only in the work tree. */
  uncommitted: ReadonlySet<string>;
  /** A sentence that says what is missing, if a limit was reached. */
  leftOut?: string;
  /** Set if `files` has only the first files, because `early` was given. */
  partial?: boolean;
}

export interface ReadOptions {
  signal?: AbortSignal;
  ignoreSpace?: boolean;
  /** Stops once there is enough to fill a screen. */
  early?: boolean;
  /** Reads only the sign of each changed line, which is enough to count them. The diff is `partial` beyond a limit. */
  onlySigns?: boolean;
}

interface Reading extends DiffForm {
  bytes: number;
  files: number;
  paths?: string[];
  signal?: AbortSignal;
}

/**
 * Reads every changed file. A large file, and any beyond the limits, has only a header, as a binary file does. Returns
 * undefined if HEAD or the base has moved, and the sides must be found again.
 */
export async function readDiff(
  machine: MachineApi,
  arg: GitArg,
  sides: Sides,
  { early, ...options }: ReadOptions = {},
): Promise<GitDiff | undefined> {
  if (options.onlySigns) return readUpTo(machine, arg, sides, { ...options, ...SIGNS });
  const diff = await readUpTo(machine, arg, sides, { ...options, ...(early ? FIRST_SCREEN : WITH_LINES) });
  if (!diff?.partial || early) return diff;
  const all = await readUpTo(machine, arg, sides, { ...options, ...LISTING });
  if (!all) return undefined;
  const withLines = new Map(diff.files.map((file) => [pathsOf(file).path, file]));
  const files = all.files.map((file) => withLines.get(pathsOf(file).path) ?? file);
  return { ...all, files, partial: undefined, leftOut: all.partial ? LEFT_OUT : all.leftOut };
}

/** Reads the lines of a file that was listed without them. Returns undefined if they take more than `bytes`. */
export async function readFileDiff(
  machine: MachineApi,
  arg: GitArg,
  sides: Sides,
  { path, from, ...options }: { path: string; from?: string; bytes: number } & Omit<ReadOptions, "early">,
): Promise<Buffer | undefined> {
  const paths = from ? [from, path] : [path];
  const reading = { ...options, largest: MAX_FILE_MIB, files: MAX_LISTED, limited: true, paths };
  const diff = await readUpTo(machine, arg, sides, reading);
  if (!diff || diff.partial) return undefined;
  return diff.files.find((file) => pathsOf(file).path === path) ?? Buffer.alloc(0);
}

async function readUpTo(
  machine: MachineApi,
  arg: GitArg,
  sides: Sides,
  reading: Reading,
): Promise<GitDiff | undefined> {
  const { signal, paths } = reading;
  const withCommit = isHash(arg.change) && !sides.since;
  const { script, ...options } = scriptFor(sides, { ...reading, withCommit });
  const stdin = paths && Buffer.from(paths.join("\0"), "latin1");
  const { stdout, truncated } = await isolatedGit(machine, arg.root, script, {
    ...options,
    stdin,
    limit: reading.bytes,
    signal,
  });
  if (sides.end) {
    const { commit, patch } = withCommit ? splitCommit(stdout) : { commit: undefined, patch: stdout };
    const { files, whole } = splitPatch(patch, truncated, reading.files);
    return { sides, commit, files, uncommitted: new Set(), ...(!whole && { partial: true }) };
  }
  if (stdout.equals(Buffer.from(MOVED))) return undefined;
  // The status ends at the first empty line.
  const end = stdout[0] === 10 ? 1 : stdout.includes("\n\n") ? stdout.indexOf("\n\n") + 2 : stdout.length;
  const { entries, partial } = await readGitStatus(machine, arg.root, stdout.toString("latin1", 0, end), signal);
  const { files, whole } = splitPatch(stdout.subarray(end), truncated, reading.files);
  // With whitespace ignored, a path with no diff is not one whose change has been undone.
  const isOfStatus = arg.change === UNCOMMITTED && !sides.since && !reading.ignoreSpace;
  const listed = annotate(files, isOfStatus ? entries : entriesForAnyBase(entries), whole);
  const diff = { sides, files: listed.slice(0, reading.files), uncommitted: new Set(entries.keys()) };
  if (!whole || listed.length > reading.files) return { ...diff, partial: true };
  return { ...diff, leftOut: partial ? NOT_ENTERED : undefined };
}

function splitPatch(patch: Buffer, truncated: boolean, maxFiles: number): { files: Buffer[]; whole: boolean } {
  const files: Buffer[] = [];
  let [last, read] = [undefined as string | undefined, 0];
  for (const diff of splitDiffs(patch)) {
    read += diff.length;
    if (truncated && read === patch.length) break;
    const { path } = pathsOf(diff);
    if (path !== last && files.length === maxFiles) return { files, whole: false };
    files.push(path === last ? Buffer.concat([...files.splice(-1), diff]) : diff);
    last = path;
  }
  return { files, whole: !truncated };
}

/** Returns the change as one plain unified diff. If a limit was reached, the last line says so. */
export function plainPatch({ files, leftOut }: GitDiff): string {
  const patch = markedText(Buffer.concat(files)).replace(/(?<=\n)index \w+\.\.\w+/g, abbreviate);
  return patch + (leftOut ? `${leftOut}\n` : "");
}
