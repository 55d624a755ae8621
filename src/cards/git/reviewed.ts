import type { MachineApi } from "../../machine/contract.ts";
import { cacheFolder } from "../../protocol/paths.ts";
import { FIND_FORK } from "./base.ts";
import { isolatedGit } from "./isolated-git.ts";
import { PRINT_STATUS } from "./status.ts";

const [KEPT_DAYS, KEPT_COUNT] = [14, 100];
/** The deadline is short, because sending a review waits for its snapshot. */
const DEADLINE_MS = 5000;
const FOLDER = `"${cacheFolder("$HOME")}/reviewed"`;

/** Makes git read the repository's objects but write to `folder`. The symlink avoids any colon in their path. */
const writingTo = (folder: string): string => `ln -s "$common/objects" "$scratch/borrowed"
export GIT_OBJECT_DIRECTORY=${folder} GIT_ALTERNATE_OBJECT_DIRECTORIES="$scratch/borrowed"`;

/** This uses `update-index`, because `git add` would run git in each submodule, under the submodule's config. */
const TAKE = `{ ${PRINT_STATUS}} >/dev/null
umask 077
mkdir -p ${FOLDER}
(cd ${FOLDER} && { find . -name 'r*' -prune -mtime +${KEPT_DAYS}; ls -t | sed 1,${KEPT_COUNT - 1}d; } | xargs rm -rf) || :
kept=$(mktemp -d ${FOLDER}/rXXXXXXXX)
trap 'rm -rf "$scratch" "$kept"' EXIT
${writingTo('"$kept"')}
sed -E -e '/^. /d' -e '/\\/"?$/d' -e 's/^...//' "$scratch/status" | git "$@" update-index --add --remove --replace --stdin
tree=$(git write-tree --missing-ok)
trap 'rm -rf "$scratch"' EXIT
echo "\${kept##*/}:$tree:$head:$fork"`;

/** Saves the work tree as it stands in ovvi's cache on that machine, and returns the snapshot's name. */
export async function takeSnapshot(machine: MachineApi, root: string): Promise<string> {
  const signal = AbortSignal.timeout(DEADLINE_MS);
  const { stdout } = await isolatedGit(machine, { root, change: "" }, TAKE, { before: FIND_FORK, signal });
  return stdout.toString().trim();
}

/**
 * Sets `$base` to the tree of the snapshot that `$OVVI_SNAPSHOT` names. After a rebase, files that the branch had not
 * touched are taken from its new fork, so that the default branch's changes do not pass for an answer to the review.
 * That step is skipped if the new fork may hold the branch's own work.
 */
export const REVIEWED_BASE = `IFS=: read -r kept base old_head old_fork <<END
$OVVI_SNAPSHOT
END
[ -n "$base" ] || refuse "No review of this repository has been sent from this window, or its files could not be kept."
mkdir "$scratch/objects" "$scratch/objects/info"
echo ${FOLDER}/"$kept" >"$scratch/objects/info/alternates"
${writingTo('"$scratch/objects"')}
[ -d ${FOLDER}/"$kept" ] && git cat-file -e "$base" || refuse "The files of the last review are no longer kept."
if [ "$fork" != "$old_fork" ] && [ "$fork" != "$head" ] && git merge-base --is-ancestor "$old_fork" "$fork" 2>/dev/null &&
  ! git merge-base --is-ancestor "$old_head" "$fork" 2>/dev/null; then
  base=$(export GIT_INDEX_FILE="$scratch/rebased"
    git read-tree "$fork"
    git diff-tree -r "$old_fork" "$base" | sed -E 's/^:[0-7]+ ([0-7]+) [0-9a-f]+ ([0-9a-f]+) [A-Z]/\\1 \\2/' |
      git update-index --index-info
    git write-tree --missing-ok)
fi
`;
