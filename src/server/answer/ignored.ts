import { posix } from "node:path";
import { type GitOptions, HAS_GIT, runGit, runRestricted } from "../../cards/git/run.ts";
import type { Machine } from "../../machine/machine.ts";
import type { RunResult } from "../../machine/run.ts";
import { OvviError } from "../../protocol/errors.ts";
import { brief } from "../../protocol/text.ts";
import { MAX_LINE_BYTES } from "../../rpc/frames.ts";

/** git reads ignore files only in a repository, so this lends it an empty one. `$1` is the top and `$2` the folder. */
const WITH_EMPTY_REPOSITORY = `${HAS_GIT} || exit 1
scratch=$(mktemp -d) || exit 2
trap 'rm -rf "$scratch"' EXIT
trap 'exit 2' HUP PIPE TERM
mkdir "$scratch/refs" "$scratch/objects"
echo 'ref: refs/heads/none' >"$scratch/HEAD"
git -C "$2" --git-dir="$scratch" --work-tree="$1" check-ignore --no-index -z --stdin`;

/**
 * Returns the names that git ignores in `folder`, which is `top` or is below it. Both are real paths. Outside a
 * repository, the ignore files in and below `top` decide.
 */
export async function ignoredIn(machine: Machine, folder: string, names: string[], top = folder): Promise<Set<string>> {
  const found = await runGit(machine, folder, ["rev-parse", "--git-dir"]);
  const isOutside = (found.code === 1 && found.stderr === "") || found.stderr.startsWith("fatal: not a git repository");
  if (isOutside) return ignoredBelow(machine, top, folder, names);
  return ignoredNames(await runGit(machine, folder, ["check-ignore", "-z", "--stdin"], namesAsInput(names)), folder);
}

/** Works like `ignoredIn`, but only the ignore files in and below `top` decide. */
export async function ignoredBelow(
  machine: Machine,
  top: string,
  folder: string,
  names: string[],
): Promise<Set<string>> {
  const argv = ["/bin/sh", "-c", WITH_EMPTY_REPOSITORY, "ovvi-git", top, folder];
  return ignoredNames(await runRestricted(machine, argv, namesAsInput(names)), folder);
}

function namesAsInput(names: string[]): GitOptions {
  // After "./", a leading colon is not pathspec magic.
  return { stdin: Buffer.from(names.map((name) => `./${name}\0`).join("")), limit: MAX_LINE_BYTES };
}

function ignoredNames({ code, stdout, stderr }: RunResult, folder: string): Set<string> {
  // A failure must not read as "nothing is ignored", which would show everything.
  if (code !== 0 && code !== 1)
    throw new OvviError("failed", `git cannot tell what is ignored in ${folder}: ${brief(stderr, 300)}`);
  const paths = stdout.toString().split("\0").slice(0, -1);
  return new Set(paths.map((path) => path.slice("./".length)));
}

export async function isIgnored(machine: Machine, file: string): Promise<boolean> {
  return (await ignoredIn(machine, posix.dirname(file), [posix.basename(file)])).size > 0;
}
