import type { MachineApi } from "../../machine/contract.ts";
import type { RunResult } from "../../machine/run.ts";
import { OvviError } from "../../protocol/errors.ts";
import { shorten } from "../../protocol/text.ts";
import { type GitOptions, HAS_GIT, runRestricted } from "./run.ts";

/** The git settings that say how to read the work tree. None of them names a program. */
const KEPT = [
  "attributesfile",
  "autocrlf",
  "checkstat",
  "eol",
  "excludesfile",
  "filemode",
  "ignorecase",
  "precomposeunicode",
  "sparsecheckout",
  "symlinks",
  "trustctime",
].map((key) => `core.${key}`);

const ENTER = `set -e
unset GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_CONFIG GIT_DIFF_OPTS
${HAS_GIT} || { echo "git is not installed" >&2; exit 1; }
cd "$1" 2>/dev/null || { echo "the folder is gone, or may not be read" >&2; exit 1; }
facts=$(git rev-parse --absolute-git-dir --git-common-dir --show-object-format --is-inside-work-tree --show-prefix)
{ read -r own; read -r common; read -r format; place=$(cat); } <<END
$facts
END
[ "$place" = true ] || { echo "it is not the top of a work tree" >&2; exit 1; }
case $common in /*) ;; *) common=$PWD/$common ;; esac
head=$(git rev-parse -q --verify HEAD) || :
`;

/** A value can hold a newline and then pass for a key, which is why each key is checked as it is read. */
const READ_SETTINGS = `filters=$(git config --name-only --get-regexp '^filter[.]') || :
set --
while read -r key value; do
  case $value in "~/"*) value=$HOME\${value#?} ;; esac
  case $key in ${KEPT.join("|")}) set -- "$@" -c "$key=\${value:-true}" ;; esac
done <<END
$(git config --get-regexp '^core[.]')
END
`;

/** Blanking a config's filters would race with whoever writes the config, so git gets a repository with no config. */
const ISOLATE = `scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP PIPE TERM
mkdir "$scratch/refs"
echo 'ref: refs/heads/none' >"$scratch/HEAD"
[ "$format" != sha256 ] || printf '[core]\\nrepositoryformatversion=1\\n[extensions]\\nobjectformat=sha256\\n' >"$scratch/config"
ln -s "$common/info" "$common/shallow" "$own"/sharedindex.* "$scratch"
unset GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS
export GIT_DIR="$scratch" GIT_WORK_TREE="$PWD" GIT_OBJECT_DIRECTORY="$common/objects"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
`;

/**
 * Before 2.32, git ignores `GIT_CONFIG_GLOBAL`, so it gets a home with only the person's lists of ignores and attributes.
 * A newer git keeps the real home, which a version manager's wrapper around it may need.
 */
const HIDE_HOME = `if [ -n "$(GIT_DIR=/dev/null git config --list)" ]; then
  lists=\${XDG_CONFIG_HOME:-$HOME/.config}/git
  mkdir "$scratch/git"
  ln -s "$lists/ignore" "$lists/attributes" "$scratch/git"
  export HOME="$scratch" XDG_CONFIG_HOME="$scratch"
fi
`;

/** The copy keeps the index's time, by which git tells which entries it cannot trust. */
const COPY_INDEX = `[ ! -f "$own/index" ] || cp -p "$own/index" "$scratch"\n`;

/**
 * Makes git write to a folder of ovvi's, in the home, and read the repository's objects too. The link avoids any colon
 * in their path.
 */
const KEEP_OBJECTS = `umask 077
mkdir -p "$HOME/$OVVI_OBJECTS"
ln -s "$common/objects" "$scratch/borrowed"
export GIT_OBJECT_DIRECTORY="$HOME/$OVVI_OBJECTS" GIT_ALTERNATE_OBJECT_DIRECTORIES="$scratch/borrowed"
`;

/**
 * Runs `script` in one round trip, where git sees the repository's files, objects and a copy of its index, but none of
 * its config, hooks or refs. Beside what `inRepository` gives, the script has `$filters` (empty if none is configured)
 * and, in `"$@"`, git's options for reading the work tree. `before` runs in the real repository. With
 * `onlyObjects`, the script must read no file of the work tree, and has an empty index.
 */
export function isolatedGit(
  machine: MachineApi,
  root: string,
  script: string,
  {
    before = "",
    objects,
    onlyObjects,
    ...extra
  }: GitOptions & { before?: string; objects?: string; onlyObjects?: boolean },
): Promise<RunResult> {
  const env = { ...extra.env, ...(objects && { OVVI_OBJECTS: objects.replace(/^~\//, "") }) };
  const isolate = onlyObjects ? ISOLATE : READ_SETTINGS + ISOLATE + COPY_INDEX;
  return inRepository(machine, root, before + isolate + (objects ? KEEP_OBJECTS : "") + HIDE_HOME + script, {
    ...extra,
    env,
  });
}

/**
 * Runs `script` at the top of the real repository, so it may read only refs and commits. The script has `$head` (empty
 * before the first commit) and `$own` (the git folder).
 */
export async function inRepository(
  machine: MachineApi,
  root: string,
  script: string,
  options: GitOptions,
): Promise<RunResult> {
  const ran = await runRestricted(machine, ["/bin/sh", "-c", ENTER + script, "ovvi-git", root], options);
  if (ran.code === 0 || ran.truncated) return ran;
  const lines = ran.stderr.trim().split("\n");
  const cause =
    lines
      .slice(-3)
      .join(" ")
      .replaceAll(/\b(fatal|error): /g, "") || "it took too long";
  throw new OvviError("failed", `git cannot read ${root}: ${shorten(cause, 400)}`);
}
