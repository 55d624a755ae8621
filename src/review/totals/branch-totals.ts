import { isDeepStrictEqual } from "node:util";
import type { Agents } from "../../agents/registry.ts";
import type { AgentView } from "../../agents/view.ts";
import { pause } from "../../async/abort.ts";
import { Changes } from "../../async/changes.ts";
import type { SessionIndex } from "../../session/session-index.ts";
import type { Sessions } from "../../session/sessions.ts";
import { BRANCH, parseGitArg } from "../../text/git-arg.ts";
import type { Windows } from "../../view/windows.ts";
import type { Reviews } from "../reviews.ts";
import type { Totals } from "./count.ts";
import { MachineTotals, type Work } from "./machine-totals.ts";

/** Signs of work and finished counts are gathered this long, so that a window gets many counts in one update. */
const GATHER_MS = 300;

interface TotalsContext {
  agents: Agents;
  sessionIndex: SessionIndex;
  windows: Windows;
  reviews: Reviews;
  signal: AbortSignal;
}

/** What each agent's branch changes. It is counted only while a window is visible, and never by a timer. */
export class BranchTotals {
  readonly changes = new Changes();
  private readonly due = new Changes();
  private readonly machines = new Map<Sessions, MachineTotals>();
  private told: Record<string, Totals> = {};
  private isLookedAt = false;
  /** How often the person has come to look. What they did by hand in between has left no sign. */
  private looks = 0;

  constructor(private readonly context: TotalsContext) {
    const { agents, windows, signal } = context;
    windows.changes.listen(() => {
      const isLookedAt = windows.visible().length > 0;
      if (isLookedAt && !this.isLookedAt) this.looks++;
      this.isLookedAt = isLookedAt;
      this.due.announce();
    }, signal);
    agents.changes.listen(() => this.isLookedAt && this.due.announce(), signal);
    void (async () => {
      for await (const _ of this.due.follow(signal)) if (await pause(GATHER_MS, signal)) this.update();
      for (const totals of this.machines.values()) totals.end();
    })();
  }

  byAgent(): Record<string, Totals> {
    return this.told;
  }

  /** Notes that a card has seen a change at that path. */
  changedAt(machine: string, path: string): void {
    const sessions = this.context.sessionIndex.sessionsOf(machine);
    if (sessions) this.machines.get(sessions)?.changedAt(path);
  }

  private update(): void {
    const { agents, sessionIndex } = this.context;
    const byMachine = Map.groupBy(agents.all(), ({ machine }) => sessionIndex.sessionsOf(machine));
    for (const [sessions, totals] of this.machines) {
      if (!this.isLookedAt) totals.unwatch();
      if (byMachine.has(sessions)) continue;
      totals.end();
      this.machines.delete(sessions);
    }
    const context = { isWanted: () => this.isLookedAt, counted: () => this.due.announce() };
    for (const [sessions, own] of this.isLookedAt ? byMachine : []) {
      if (!sessions) continue;
      const totals = this.machines.get(sessions) ?? new MachineTotals(sessions.machine, context);
      this.machines.set(sessions, totals);
      totals.follow(
        own.flatMap((agent) => (agent.folder.startsWith("/") ? this.workOf(agent) : [])),
        this.looks,
      );
    }
    const told = Object.fromEntries([...this.machines.values()].flatMap((totals) => totals.byAgent()));
    if (isDeepStrictEqual(told, this.told)) return;
    this.told = told;
    this.changes.announce();
  }

  private workOf(agent: AgentView): Work {
    const { agents, windows, reviews } = this.context;
    const { id, folder, confined, state, since, branch, items } = agent;
    const hooked = agents.hooked(id)?.record;
    const asked = (items.length > 0 ? reviews.openOf(id) : []).flatMap(({ payload: { kind, arg, checkout } }) =>
      kind === "git" && (branch === undefined || checkout?.branch === branch) ? (parseGitArg(arg) ?? []) : [],
    );
    return {
      agent: id,
      folder,
      confined,
      reviewed: asked.findLast(({ change }) => change === BRANCH),
      stamp: JSON.stringify([state, since, hooked?.updated]),
      branch,
      isInView: windows.visible().some(({ state }) => state.agent === id),
      isSilent: !hooked && state === "working",
    };
  }
}
