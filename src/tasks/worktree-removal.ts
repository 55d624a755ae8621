import { hash } from "node:crypto";
import { inRepository, isolatedGit } from "../cards/git/isolated-git.ts";
import { fromLatin1, unquote } from "../cards/git/names.ts";
import { repositoryOf } from "../cards/git/run.ts";
import { PRINT_STATUS } from "../cards/git/status.ts";
import type { Machine } from "../machine/machine.ts";
import { MADE_BY_OVVI, removedWorktreesPath } from "../protocol/paths.ts";
import { counted } from "../text/count.ts";

const MAX_IGNORED = 200;
const MAX_PRINTED_BYTES = 4 * 2 ** 20;

/**
 * Prints a branch that has all of `$branch`, and the default one if it can. A remote's other branches do not count,
 * because a review of the pushed work may be open, and a fetch can prune them.
 */
const HOLDER = `holder() {
  for refs in "refs/heads/main refs/heads/master refs/remotes/origin/HEAD refs/remotes/origin/main" refs/heads; do
    git for-each-ref --contains "refs/heads/$branch" --format='%(if)%(symref)%(then)%(symref)%(else)%(refname)%(end)' $refs
  done | grep -vxF "refs/heads/$branch" | sed 's,^refs/[^/]*/,,;1q'
}
`;

/** This part reads refs, so it runs in the real repository. Only this worktree's reflog knows a detached commit that was left. */
const REFS = `[ "$own" != "$common" ] && [ -f "$own/${MADE_BY_OVVI}" ] || exit 0
${HOLDER}
branch=$(git symbolic-ref -q HEAD | cut -d/ -f3-)
echo "=branch $branch"
[ -z "$branch" ] || [ "$branch" != "$(cat "$own/${MADE_BY_OVVI}")" ] || echo "=holder $(holder)"
left=$(git reflog --format=%gs HEAD -- | sed -n 's/^checkout: moving from \\([0-9a-f]\\{40,\\}\\) to .*/\\1/p')
[ -z "$(git rev-list -1 --ignore-missing HEAD $left --not --branches --remotes --tags)" ] || echo =detached
[ -z "$(git for-each-ref --count=1 refs/worktree refs/bisect refs/rewritten)" ] || echo =unfinished
for name in rebase-merge rebase-apply sequencer MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD BISECT_LOG; do
  [ ! -e "$own/$name" ] || echo =unfinished
done
[ ! -e "$own/locked" ] || echo =locked
[ ! -d "$own/modules" ] || echo =nested
`;

/**
 * git's status says nothing of a file that it was told to assume unchanged, of a repository in an ignored folder, or of
 * a file in the folder of a submodule that was never checked out.
 */
const FILES = `git "$@" -c core.quotePath=false ls-files -v | sed -n 's/^[a-zS] //p' |
  while read -r path; do case $path in \\"*) ;; *) [ -e "$path" ] || continue ;; esac; echo "=unwatched $path"; done
git "$@" -c core.quotePath=false ls-files --others --ignored --exclude-standard --directory | sed 's/^/=ignored /'
git "$@" ls-files -z --stage | tr '\\0' '\\n' | sed -n 's/^160000 [0-9a-f]* [0-3].//p' |
  while IFS= read -r path; do [ -z "$(ls -A "./$path" 2>/dev/null)" ] || echo =nested; done
[ -z "$(find . -mindepth 2 -name .git -prune -print | sed 1q)" ] || echo =nested
${PRINT_STATUS}`;

/** ovvi has just looked for all that `git worktree remove` would, and without `--force` git would run the repository's filters. */
const REMOVE = `${HOLDER}
folder=$PWD branch=$OVVI_BRANCH list="${removedWorktreesPath("$HOME")}"
last=$(git symbolic-ref -q HEAD | cut -d/ -f3-)
cd -P "$common"
git -c core.fsmonitor=false worktree remove --force "$folder"
{ tail -n 999 "$list" || :; printf '%s\\t%s\\t%s\\n' "$folder" "$last" "\${PWD%/.git}"; } 2>/dev/null >"$list.tmp" && mv "$list.tmp" "$list"
rmdir "\${folder%/*}" 2>/dev/null || :
[ -z "$branch" ] || [ -z "$(holder)" ] || ! git -c core.hooksPath=/dev/null branch -q -D "$branch" || echo deleted`;

/** What the removal of a worktree that ovvi made would do. */
export interface Removal {
  root: string;
  /** Why the worktree must stay. */
  obstacle?: string;
  branch?: string;
  /** Set if the branch would go too, and names a branch that has all its commits. */
  mergedInto?: string;
  /** The first of the ignored files and folders that would go, and the count of them all. */
  ignored: string[];
  ignoredCount: number;
  /** Stands for all of the above, so that the person's click applies to what they saw. */
  digest: string;
}

/** Returns undefined unless the folder is in a worktree that ovvi made. */
export async function planRemoval(machine: Machine, folder: string): Promise<Removal | undefined> {
  const root = (await repositoryOf(machine, folder))?.slice(0, -1);
  if (!root) return undefined;
  const { stdout, truncated } = await isolatedGit(machine, root, FILES, { before: REFS, limit: MAX_PRINTED_BYTES });
  const lines = stdout.toString("latin1").split("\n").filter(Boolean);
  if (lines.length === 0) return undefined;
  const facts = (name: string): string[] =>
    lines.flatMap((line) =>
      `${line} `.startsWith(`=${name} `) ? fromLatin1(unquote(line.slice(name.length + 2))) : [],
    );
  // A submodule that was never filled is an empty folder, and a filtered file that has changed has a second line.
  const changed = lines.filter((line) => !/^(=|ss |ff )/.test(line)).map((line) => fromLatin1(unquote(line.slice(3))));
  const [unwatched] = facts("unwatched");
  const obstacle = [
    changed.length > 0 && `it has ${counted(changed.length, "file")} with uncommitted work, such as ${changed[0]}`,
    truncated && "it has too many files for ovvi to check",
    facts("unfinished").length > 0 && "a rebase, a merge or the like is under way in it",
    facts("detached").length > 0 && "it has commits that are on no branch",
    facts("nested").length > 0 &&
      "it holds another repository or a submodule's files, which may be work that is nowhere else",
    unwatched && `git has been told not to look for changes to ${unwatched}`,
    facts("locked").length > 0 && "it has been locked",
  ].find((why) => typeof why === "string");
  const ignored = facts("ignored");
  const plan = { root, obstacle, branch: facts("branch")[0] || undefined, mergedInto: facts("holder")[0] || undefined };
  const digest = hash("sha256", JSON.stringify([plan, ignored]));
  return { ...plan, ignored: ignored.slice(0, MAX_IGNORED), ignoredCount: ignored.length, digest };
}

/** Returns whether the branch has gone too. It goes only if another still has all its commits. */
export async function removeWorktree(machine: Machine, { root, branch = "", mergedInto }: Removal): Promise<boolean> {
  const { stdout } = await inRepository(machine, root, REMOVE, { env: { OVVI_BRANCH: mergedInto ? branch : "" } });
  return stdout.toString().includes("deleted");
}
