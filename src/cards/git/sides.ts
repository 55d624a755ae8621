import type { MachineApi } from "../../machine/contract.ts";
import { OvviError } from "../../protocol/errors.ts";
import { ReviewHistory } from "../../rounds/history.ts";
import { BRANCH, endOf, type GitArg, REVIEWED, UNCOMMITTED } from "../../text/git-arg.ts";
import { type Base, baseName, findBase } from "./base.ts";
import { type BranchRecords, readRecords } from "./refs.ts";
import { runGit } from "./run.ts";
import { forerunnerRemark, sinceRound } from "./since.ts";

const NO_BASE = "This branch has no base and no remote to compare with, so this leaves out its commits.";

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
  /** The commit at which the round that the diff starts from ended, and the folder that has its objects. */
  since?: { tip: string; objects: string };
  /** The branch has no round, but its base has unseen work of a reviewed branch before it. */
  hasForerunner?: boolean;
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
  if (history.subject.branch === branch) await followRenames(history, records);
  const chosen = arg.base ?? (await history.readBase());
  const question = { root, records: branch ? records : { ...records, branch, log: [] }, tip, signal: options.signal };
  let found = await findBase(machine, { ...question, chosen });
  // A remembered base may have nothing in common with a branch that has been made anew.
  if ("why" in found && chosen && !arg.base) found = await findBase(machine, question);
  if ("why" in found && change === BRANCH) throw new OvviError("bad_argument", found.why);
  const { fork, ref, unpushed }: Partial<Base> = "why" in found ? {} : found;
  const base = fork && ref ? { fork, ref, tip: records.tips.get(ref) ?? ref, isChosen: ref === chosen } : undefined;
  const sides = { end, tip, branch, subject: history.subject.branch, base, remarks: [] };
  const rounds = { machine, root, history, records, tip, branch, base };
  if (options.since !== undefined || change === REVIEWED)
    return { ...sides, ...(await sinceRound(rounds, options.since)) };
  if (change === UNCOMMITTED) return { ...sides, old: tip || undefined };
  if (change === BRANCH) {
    const forerunner = await forerunnerRemark(rounds);
    const leftOut = ref ? unpushed && unpushedRemark(ref, unpushed) : NO_BASE;
    const remarks = [forerunner, leftOut].flatMap((remark) => remark || []);
    return { ...sides, old: fork, remarks, hasForerunner: forerunner !== undefined };
  }
  if (change.includes("..")) return { ...sides, old: change.split("..")[0] };
  const parent = await runGit(machine, root, ["rev-parse", "-q", "--verify", `${change}^`]);
  return { ...sides, old: parent.stdout.toString().trim() || undefined };
}

/** Moves the rounds of a branch that was renamed to this one's name, or from it. */
async function followRenames(history: ReviewHistory, records: BranchRecords): Promise<void> {
  const { branch, log, visits, tips } = records;
  const away = visits.filter(
    ({ ref, message }) => ref !== "HEAD" && message.startsWith(`Branch: renamed refs/heads/${branch} `),
  );
  for (const { message, time } of [...away, ...log].reverse()) {
    const [, from, to] = /^Branch: renamed refs\/heads\/(\S+) to refs\/heads\/(\S+)/.exec(message) ?? [];
    if (!from || !to) continue;
    const former = history.ofBranch(from);
    // The old name may have been used again, for a branch with rounds of its own.
    const last = tips.has(`refs/heads/${from}`) ? (await former.read()).rounds.at(-1) : undefined;
    if (!last || last.time < (time + 1) * 1000) await former.moveTo(to);
  }
}

/** An agent may have committed on the default branch before it made its own. Not every reader can choose a base. */
function unpushedRemark(base: string, { ref, commits }: { ref: string; commits: number }): string {
  const [local, remote] = [baseName(base), baseName(ref)];
  const count = commits === 1 ? "1 commit" : `${commits} commits`;
  return `This leaves out ${count} of ${local} that ${remote} lacks. With ${remote} as the base, it would not.`;
}
