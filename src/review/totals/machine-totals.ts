import { Semaphore } from "../../async/semaphore.ts";
import { repositoryOf } from "../../cards/git/run.ts";
import type { Machine } from "../../machine/machine.ts";
import { BRANCH, type GitArg } from "../../text/git-arg.ts";
import type { Totals } from "./count.ts";
import { CountedBranch } from "./counted-branch.ts";

const AT_ONCE = 2;
const MAX_WATCHED = 4;

/** Where an agent works, and what tells that it has. */
export interface Work {
  agent: string;
  folder: string;
  confined: boolean;
  branch?: string;
  /** What its open review shows, which may have a base that the agent has named. */
  reviewed?: GitArg;
  /** Text that changes with each of its hooks' events, and with its state. */
  stamp: string;
  /** Whether its screen is in view, where an edit by hand should show at once. */
  isInView: boolean;
  /** Whether it works with no hooks to tell of each step. */
  isSilent: boolean;
}

interface Followed {
  work: Work;
  look: number;
  branch?: CountedBranch;
}

/** The totals of one machine's agents, for as long as one connection lasts. Agents in one checkout share a count. */
export class MachineTotals {
  /** Sandboxes take turns among themselves, so that they cannot crowd out the rest. */
  private readonly turns = { free: new Semaphore(AT_ONCE), confined: new Semaphore(1) };
  private readonly roots = new Map<string, Promise<string | undefined>>();
  private readonly branches = new Map<string, CountedBranch>();
  private readonly followed = new Map<string, Followed>();

  constructor(
    private readonly machine: Machine,
    private readonly context: { isWanted(): boolean; counted(): void },
  ) {}

  byAgent(): [string, Totals][] {
    return [...this.followed].flatMap(([agent, { branch }]) => (branch?.totals ? [[agent, branch.totals]] : []));
  }

  /** Counts again for each agent that has worked, and for all of them at a new `look`. */
  follow(works: readonly Work[], look: number): void {
    const [agents, folders] = [new Set(works.map(({ agent }) => agent)), new Set(works.map(({ folder }) => folder))];
    for (const agent of this.followed.keys()) if (!agents.has(agent)) this.followed.delete(agent);
    for (const folder of this.roots.keys()) if (!folders.has(folder)) this.roots.delete(folder);
    for (const work of works.toSorted((a, b) => Number(b.isInView) - Number(a.isInView))) {
      const known = this.followed.get(work.agent);
      const one = known ?? { work, look };
      const isNews = !known || known.look !== look || isOther(known.work, work);
      this.followed.set(work.agent, Object.assign(one, { work, look }));
      if (isNews) void this.count(one);
    }

    const all = [...this.followed.values()];
    const eager = [...all.filter(({ work }) => work.isInView), ...all.filter(({ work }) => work.isSilent)];
    const watched = [...new Set(eager.flatMap(({ branch }) => branch ?? []))].slice(0, MAX_WATCHED);
    const used = new Set(all.map(({ branch }) => branch));
    for (const [key, branch] of this.branches) {
      branch.setWatched(watched.includes(branch));
      if (used.has(branch)) continue;
      branch.end();
      this.branches.delete(key);
    }
  }

  changedAt(path: string): void {
    for (const branch of this.branches.values()) if (path.startsWith(branch.arg.root)) branch.markStale({ anew: true });
  }

  unwatch(): void {
    for (const branch of this.branches.values()) branch.setWatched(false);
  }

  end(): void {
    this.follow([], 0);
  }

  private async count(one: Followed): Promise<void> {
    const { agent, folder, confined } = one.work;
    const turns = confined ? this.turns.confined : this.turns.free;
    const root = await this.rootOf(folder, turns);
    if (this.followed.get(agent) !== one || one.work.folder !== folder) return;
    const before = one.branch;
    one.branch = root === undefined ? undefined : this.branchAt(root, one.work, turns);
    one.branch?.markStale();
    if (one.branch !== before) this.context.counted();
  }

  private branchAt(root: string, { reviewed }: Work, turns: Semaphore): CountedBranch {
    const arg = { root, change: BRANCH, base: reviewed?.root === root ? reviewed.base : undefined };
    const key = JSON.stringify(arg);
    const branch = this.branches.get(key) ?? new CountedBranch(this.machine, arg, { ...this.context, turns });
    this.branches.set(key, branch);
    return branch;
  }

  /** A folder outside any repository is looked at again at the next sign of work, which may have made one. */
  private async rootOf(folder: string, turns: Semaphore): Promise<string | undefined> {
    const find = async (): Promise<string | undefined> =>
      this.context.isWanted() ? repositoryOf(this.machine, folder).catch(() => undefined) : undefined;
    const finding = this.roots.get(folder) ?? turns.run(find);
    this.roots.set(folder, finding);
    const root = await finding;
    if (root === undefined) this.roots.delete(folder);
    return root;
  }
}

/** A branch that has only just been read is no news. */
function isOther(before: Work, now: Work): boolean {
  const hasSwitched = before.branch !== undefined && before.branch !== now.branch;
  const hasMoved = before.folder !== now.folder || before.reviewed?.base !== now.reviewed?.base;
  return hasSwitched || hasMoved || before.stamp !== now.stamp;
}
