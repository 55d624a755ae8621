import type { MachineApi } from "../../machine/contract.ts";
import { isolatedGit } from "./isolated-git.ts";

/**
 * Sets `$fork`, the commit at which HEAD left the default branch, and `$trunk`, that branch's name. On failure `$fork`
 * is empty and `$why` gives the cause. Of the local default branch and origin's, the one that HEAD left later is used,
 * so that neither's extra commits pass for the branch's work. On the default branch, the work is what origin lacks.
 */
export const FIND_FORK = `fork= trunk= why=
has() { git show-ref -q --verify "refs/$1"; }
name=$(git symbolic-ref -q refs/remotes/origin/HEAD) || :
for ref in "\${name#refs/}" remotes/origin/main remotes/origin/master heads/main heads/master "heads/$(git config init.defaultBranch)"; do
  if has "$ref"; then name=\${ref#remotes/origin/}; trunk=\${name#heads/}; break; fi
done
if [ -z "$head" ]; then why="has no commits yet, so no branch; 'git . uncommitted' shows its files"
elif [ -z "$trunk" ]; then why="has no default branch (origin/HEAD, main, master or init.defaultBranch); name a base, as in 'git . develop...HEAD'"
else
  remote=$(git merge-base "refs/remotes/origin/$trunk" "$head" 2>/dev/null) || :
  if [ -z "$remote" ] || [ "$(git symbolic-ref -q HEAD)" != "refs/heads/$trunk" ]; then
    fork=$(git merge-base "refs/heads/$trunk" "$head" 2>/dev/null) || :
  fi
  if [ -n "$remote" ] && [ "$remote" != "$fork" ] && { [ -z "$fork" ] || git merge-base --is-ancestor "$fork" "$remote"; }; then
    fork=$remote trunk=origin/$trunk
  fi
  why="has no commit that HEAD and $trunk share; fetch more if the clone is shallow, or open 'git . $trunk..HEAD'"
fi
`;

export const NEED_FORK = `${FIND_FORK}[ -n "$fork" ] || refuse "$1 $why"\n`;

/** Finds the commit at which the branch left the default branch. Throws the cause if there is none. */
export async function findBase(machine: MachineApi, root: string): Promise<{ fork: string; trunk: string }> {
  const { stdout } = await isolatedGit(machine, { root, change: "" }, 'echo "$fork $trunk"', { before: NEED_FORK });
  const [fork = "", trunk = ""] = stdout.toString().trim().split(" ");
  return { fork, trunk };
}
