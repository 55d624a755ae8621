import type { MachineApi } from "../../machine/contract.ts";
import { type RunResult, runOn } from "../../machine/run.ts";

const DEADLINE_MS = 30_000;

/** A repository's config can name programs, and a sandboxed agent can write that config. None of them may run. */
const SETTINGS = ["core.fsmonitor=false", "core.hooksPath=/dev/null", "log.showSignature=false"];
const ENVIRONMENT = { GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none", LC_ALL: "C" };

/**
 * Succeeds if git is installed. A Mac without Apple's developer tools has a stand-in for git beside `xcode-select`, and
 * running that raises a dialog.
 */
export const HAS_GIT = `{ git=$(command -v git) &&
  { [ ! -x "\${git%/*}/xcode-select" ] || [ -d "$("\${git%/*}/xcode-select" -p 2>/dev/null)" ]; }; }`;

/** Every folder that is opened is checked with this script, so git starts only if a `.git` is at or above it. */
const IF_IN_REPOSITORY = `cd -P "$1" || exit
folder=$PWD
until [ -e "$folder/.git" ]; do
  [ -n "$folder" ] || exit 1
  folder=\${folder%/*}
done
shift
${HAS_GIT} && exec git "$@"`;

export interface GitOptions {
  limit?: number;
  stdin?: Uint8Array;
  env?: Record<string, string>;
  signal?: AbortSignal;
}

/** Safe only for git commands that read no work tree file. The others would run filters, so need `isolatedGit`. */
export function runGit(
  machine: MachineApi,
  folder: string,
  args: readonly string[],
  extra: GitOptions = {},
): Promise<RunResult> {
  const options = ["--no-pager", ...SETTINGS.flatMap((setting) => ["-c", setting])];
  return runRestricted(machine, ["/bin/sh", "-c", IF_IN_REPOSITORY, "ovvi-git", folder, ...options, ...args], extra);
}

/** Runs git, or a script that runs git, with a deadline, no network and no optional locks. */
export function runRestricted(
  machine: MachineApi,
  argv: string[],
  { signal, env, ...extra }: GitOptions,
): Promise<RunResult> {
  const deadline = AbortSignal.timeout(DEADLINE_MS);
  const run = { limit: 1024 * 1024, ...extra, argv, env: { ...ENVIRONMENT, ...env } };
  return runOn(machine, run, signal ? AbortSignal.any([signal, deadline]) : deadline);
}

/** Returns the root of `folder`'s work tree with a final slash, or undefined if there is none or git is missing. */
export async function repositoryOf(machine: MachineApi, folder: string): Promise<string | undefined> {
  const { code, stdout } = await runGit(machine, folder, ["rev-parse", "--show-toplevel"]);
  return code === 0 ? stdout.toString().replace(/\/?\n$/, "/") : undefined;
}
