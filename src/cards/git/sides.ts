import type { MachineApi } from "../../machine/contract.ts";
import { codeOf, OvviError } from "../../protocol/errors.ts";
import { ReviewHistory } from "../../rounds/history.ts";
import { BRANCH, endOf, type GitArg, REVIEWED, UNCOMMITTED } from "../../text/git-arg.ts";
import { baseName, findBase } from "./base.ts";
import { fromLatin1 } from "./names.ts";
import { readRecords } from "./refs.ts";
import { runGit } from "./run.ts";
import { type Baseline, SeenWork } from "./seen.ts";
import { Trees } from "./trees.ts";

const NAMED_FILES = 5;

/** The two ends of a diff, and the branch that it belongs to. */
export interface Sides {
  /** The commit or the tree that the diff starts from. It is undefined for the empty tree. */
  old?: string;
  /** The commit at which the diff ends. It is undefined for the work tree. */
  end?: string;
  /** The last commit of the work. It is empty before the first commit. */
  tip: string;
  branch?: string;
  /** The branch whose review this is, which is `branch` unless that has been renamed while the review waits. */
  subject?: string;
  /** Where the work began, and the branch that it began from, by its full name and with its tip. */
  base?: { fork: string; ref: string; tip: string; isChosen: boolean };
  /** The round that the diff starts from, the commit that it ended at, and the folder that has its objects. */
  since?: { round: string; tip: string; objects: string };
  /** Sentences that say why the diff shows more than the person might expect. */
  remarks: string[];
}

export interface SidesOptions {
  /** The branch that a commit or a range belongs to. */
  branch?: string;
  /** The id of a round to compare with. Any other text means the last round. */
  since?: string;
  /** Returns the history of the review that the work belongs to. */
  reviewOf?(checkout: { commit: string; branch?: string }): Promise<ReviewHistory>;
  signal?: AbortSignal;
}

export async function findSides(machine: MachineApi, arg: GitArg, options: SidesOptions = {}): Promise<Sides> {
  const { root, change } = arg;
  const end = endOf(change);
  const records = await readRecords(machine, root, end && options.branch, options.signal);
  const [tip, branch] = end ? [end, options.branch] : [records.head, records.branch];
  const history =
    (await options.reviewOf?.({ commit: tip, branch })) ??
    new ReviewHistory(machine, { kind: "git", path: root, branch });
  const chosen = arg.base ?? (await history.readBase());
  const question = { root, records: branch ? records : { ...records, branch, log: [] }, tip, signal: options.signal };
  let found = await findBase(machine, { ...question, chosen });
  // A remembered base may have nothing in common with a branch that has been made anew.
  if ("why" in found && chosen && !arg.base) found = await findBase(machine, question);
  if ("why" in found && change === BRANCH) throw new OvviError("bad_argument", found.why);
  const { fork, ref } = "why" in found ? { fork: undefined, ref: undefined } : found;
  const base = fork && ref ? { fork, ref, tip: records.tips.get(ref) ?? ref, isChosen: ref === chosen } : undefined;
  const sides = { end, tip, branch, subject: history.subject.branch, base, remarks: [] };
  if (options.since !== undefined || change === REVIEWED)
    return withRound(machine, root, history, sides, options.since);
  if (change === BRANCH || change === UNCOMMITTED)
    return { ...sides, old: change === BRANCH ? fork : tip || undefined };
  if (change.includes("..")) return { ...sides, old: change.split("..")[0] };
  const parent = await runGit(machine, root, ["rev-parse", "-q", "--verify", `${change}^`]);
  return { ...sides, old: parent.stdout.toString().trim() || undefined };
}

async function withRound(
  machine: MachineApi,
  root: string,
  history: ReviewHistory,
  sides: Sides,
  id?: string,
): Promise<Sides> {
  const { base, branch } = sides;
  const { objects } = history;
  const work = new SeenWork(new Trees(machine, root, objects), history, (await history.read()).rounds, branch);
  const round = work.find(id);
  if (!round) throw new OvviError("bad_argument", `No review of ${branch ?? "this work"} has been sent yet.`);
  const since = { round: round.id, tip: round.change.tip, objects };
  const name = base ? baseName(base.ref) : "the base";
  try {
    const baseline = await work.baseline(round, base?.fork, name);
    return { ...sides, since, old: baseline.tree, remarks: remarksOn(baseline, name) };
  } catch (error) {
    if (codeOf(error) !== "failed") throw error;
    const lost = "The files of that round can no longer be read";
    if (!base) throw new OvviError("failed", `${lost}.`);
    return { ...sides, since, old: base.fork, remarks: [`${lost}, so this shows the whole branch.`] };
  }
}

function remarksOn({ conflicts, merged, unsure }: Baseline, base: string): string[] {
  const named = (paths: string[]): string =>
    paths.slice(0, NAMED_FILES).map(fromLatin1).join(", ") +
    (paths.length > NAMED_FILES ? ` and ${paths.length - NAMED_FILES} more` : "");
  return [
    conflicts.length > 0 &&
      `What you reviewed conflicts with ${base} in ${named(conflicts)}. There this shows more, and the old side can have both versions.`,
    merged.length > 0 &&
      `Work that you have not seen is in ${base} already, in ${named(merged)}. There this can also show other changes of ${base}.`,
    unsure && `git keeps no reflog here, so this also shows what has come from ${base}.`,
  ].filter((remark) => typeof remark === "string");
}
