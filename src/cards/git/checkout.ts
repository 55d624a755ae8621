import type { MachineApi } from "../../machine/contract.ts";
import { endOf, type GitArg } from "../../text/git-arg.ts";
import type { Checkout } from "../kind.ts";
import { inRepository } from "./isolated-git.ts";
import { branchIn, checkoutIn, FIND_BRANCH, REFLOG, readRecords, shortName } from "./refs.ts";

/**
 * Prints HEAD and its branch. For a commit, it then prints the branches that end there, and those that hold it or have
 * held it, each list on a line.
 */
const READ = `${FIND_BRANCH}${REFLOG}printf '%s\\n' "$head" "$branch"
[ -n "$OVVI_END" ] || exit 0
echo $(git for-each-ref --format='%(refname)' --points-at "$OVVI_END" refs/heads refs/remotes)
echo $(git for-each-ref --format='%(refname)' --contains "$OVVI_END" refs/heads 2>/dev/null)
echo $(reflog --branches | sed -n "s/^$OVVI_END \\([^ ]*\\)@{.*/\\1/p")`;

/**
 * Returns the commit at which a change ends, and the branch that it belongs to. Of several branches that have that
 * commit, it prefers `likely`, and then the one that is checked out.
 */
export async function readCheckout(machine: MachineApi, { root, change }: GitArg, likely?: string): Promise<Checkout> {
  const end = endOf(change);
  const { stdout } = await inRepository(machine, root, READ, { env: { OVVI_END: end ?? "" } });
  const [head = "", ref = "", ...lists] = stdout.toString().split("\n");
  if (!end) return { commit: head, branch: branchIn(ref) };
  const [ending = [], holding = [], former = []] = lists.map((list) =>
    list.split(" ").flatMap((name) => (name && !name.endsWith("/HEAD") ? shortName(name) : [])),
  );
  const [own, any] = [branchIn(ref), [...ending, ...holding, ...former]];
  if (likely && any.includes(likely)) return { commit: end, branch: likely };
  if (end === head) return { commit: end, branch: own };
  const choices = ending.length > 0 ? ending : any;
  return { commit: end, branch: own && choices.includes(own) ? own : choices[0] };
}

/** Returns the branch that the folder had checked out at a time, with its tip now, if the reflog tells. */
export async function checkoutAt(machine: MachineApi, root: string, time: number): Promise<Checkout | undefined> {
  const { moves, branch: now, tips } = await readRecords(machine, root);
  const later = moves.filter((entry) => entry.time * 1000 > time).flatMap((entry) => checkoutIn(entry)?.from ?? []);
  const branch = later.at(-1) ?? now;
  const commit = tips.get(`refs/heads/${branch}`);
  return commit ? { commit, branch } : undefined;
}
