import type { MachineApi } from "../../machine/contract.ts";
import { codeOf, OvviError } from "../../protocol/errors.ts";
import { isStored, type ReviewHistory } from "../../rounds/history.ts";
import { baseName } from "./base.ts";
import { fromLatin1 } from "./names.ts";
import { type BranchRecords, checkoutIn } from "./refs.ts";
import { runGit } from "./run.ts";
import { type Baseline, type RoundOfChange, SeenWork } from "./seen.ts";
import { Trees } from "./trees.ts";

const NAMED_FILES = 5;
/** This many of the branches that were checked out last may be the one whose work a new branch goes on from. */
const FORERUNNERS = 3;

const OF_WORK_TREE =
  "An earlier release kept that round as the whole work tree, so this may leave out what its card did not show.";

interface Work {
  machine: MachineApi;
  root: string;
  history: ReviewHistory;
  records: BranchRecords;
  tip: string;
  branch?: string;
  base?: { fork: string; ref: string };
}

interface Reviewed {
  history: ReviewHistory;
  work: SeenWork;
  round: RoundOfChange;
}

/** The old side of the changes since a round, and why that shows more than the person might expect. */
export interface SinceRound {
  old?: string;
  since?: { tip: string; objects: string };
  remarks: string[];
}

/** Finds what the changes since a round start from. Any `id` that is no round's means the last. */
export async function sinceRound(work: Work, id?: string): Promise<SinceRound> {
  const { machine, root, history, base, branch } = work;
  const reviewed = (await roundIn(work, history, id)) ?? (await forerunnerOf(work));
  if (!reviewed) {
    const [old, why] = [
      base?.fork ?? (work.tip || undefined),
      `No review of ${branch ?? "this work"} has been sent yet`,
    ];
    return { old, remarks: [`${why}, so this shows all of the work.`] };
  }
  // A round of this diff will need what the other branch's rounds have kept.
  if (reviewed.history !== history)
    await new Trees(machine, root, history.objects).borrow(`../../${reviewed.history.id}/objects`);
  const since = { tip: reviewed.round.change.tip, objects: reviewed.history.objects };
  function wholeBranch(why: string): SinceRound {
    if (!base) throw new OvviError("failed", `${why}.`);
    return { since, old: base.fork, remarks: [`${why}, so this shows all of the work.`] };
  }
  if (await isOtherWork(work, since.tip)) return wholeBranch("Another commit has been checked out since that round");
  const name = base ? baseName(base.ref) : "the base";
  try {
    const baseline = await reviewed.work.baseline(reviewed.round, base?.fork, name);
    return {
      since,
      old: baseline.tree,
      remarks: [...remarksOn(baseline, name), ...(isStored(reviewed.round) ? [OF_WORK_TREE] : [])],
    };
  } catch (error) {
    if (codeOf(error) !== "failed") throw error;
    return wholeBranch("The files of that round can no longer be read");
  }
}

/** Says so if a branch that has no round yet starts from unseen work of the branch before it. */
export async function forerunnerRemark(work: Work): Promise<string | undefined> {
  const found = work.base && !(await roundIn(work, work.history)) && (await forerunnerOf(work));
  if (!found || !work.base) return undefined;
  const place = `${baseName(work.base.ref)} already, in ${named(found.merged)}`;
  return `Work on ${found.history.subject.branch} that you have not seen is in ${place}.`;
}

async function roundIn({ machine, root }: Work, history: ReviewHistory, id?: string): Promise<Reviewed | undefined> {
  const { rounds } = await history.read();
  const work = new SeenWork(new Trees(machine, root, history.objects), history, rounds, history.subject.branch);
  const round = work.find(id);
  return round && { history, work, round };
}

/** Returns the reviewed branch that was checked out last, if the base has gained unseen work of it, as after a squash. */
async function forerunnerOf(work: Work): Promise<(Reviewed & { merged: string[] }) | undefined> {
  const { records, branch, base, history } = work;
  if (!base) return undefined;
  const left = new Set(records.moves.flatMap((entry) => checkoutIn(entry)?.from ?? []));
  for (const name of [...left].filter((name) => name !== branch).slice(0, FORERUNNERS)) {
    const reviewed = await roundIn(work, history.ofBranch(name));
    if (!reviewed) continue;
    const { merged = [] } = await reviewed.work.baseline(reviewed.round, base.fork).catch(() => ({ merged: [] }));
    return merged.length > 0 ? { ...reviewed, merged } : undefined;
  }
  return undefined;
}

/** All work on a detached HEAD has the same rounds, so the round may be of other work that was checked out before. */
async function isOtherWork({ machine, root, records, branch, tip }: Work, reviewedTip: string): Promise<boolean> {
  const checkout = records.moves.findIndex(checkoutIn);
  if (branch || checkout < 0 || !reviewedTip) return false;
  if (records.moves.slice(0, checkout + 1).some(({ commit }) => commit === reviewedTip)) return false;
  return (await runGit(machine, root, ["merge-base", "--is-ancestor", reviewedTip, tip])).code !== 0;
}

function named(paths: readonly string[]): string {
  const more = paths.length > NAMED_FILES ? ` and ${paths.length - NAMED_FILES} more` : "";
  return paths.slice(0, NAMED_FILES).map(fromLatin1).join(", ") + more;
}

function remarksOn({ conflicts, merged, unsure }: Baseline, base: string): string[] {
  return [
    conflicts.length > 0 &&
      `What you reviewed conflicts with ${base} in ${named(conflicts)}. There this shows more, and the old side can have both versions.`,
    merged.length > 0 &&
      `Work that you have not seen is in ${base} already, in ${named(merged)}. There this can also show other changes of ${base}.`,
    unsure && `git keeps no reflog here, so this also shows what has come from ${base}.`,
  ].filter((remark) => typeof remark === "string");
}
