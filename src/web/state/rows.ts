import type { MissedQuestion } from "../../agents/messages/missed.ts";
import type { ReachableAgent } from "../../agents/messages/views.ts";
import type { PendingItem } from "../../attention/kinds/table.ts";
import { agentTitle } from "../../protocol/agent-name.ts";
import { type AgentState, byUrgency, waits } from "../../protocol/agent-state.ts";
import { distinctNames, type Names } from "./names.ts";
import { type PlacedPane, paneKey } from "./world.ts";

/** One line of the home view: an agent, or a pending item whose asker is no known agent. */
export interface Row extends Names {
  key: string;
  machine: string;
  source: string;
  state: AgentState;
  since?: number;
  seen: boolean;
  items: PendingItem[];
  missed: MissedQuestion[];
  /** The agent is no longer listed, and the row stays only because the person is typing in it or reading it. */
  gone?: boolean;
  /** Since the agent has gone, its pane has been seen with no agent in it. */
  vacated?: boolean;
  placed?: PlacedPane;
  agent?: ReachableAgent;
}

/** Returns what stays the same when a pane's agent gets its hooks' id, or begins another conversation. */
export function rowIdentity({ agent, key }: Row): string {
  return agent?.seat ?? key;
}

/** Whether `id` names the row's agent, now or as it was known before its hooks first ran. */
export function isNamed({ key, agent }: Row, id: string | undefined): boolean {
  return id !== undefined && [key, agent?.seat, agent?.paneId].includes(id);
}

/** An agent with no hooks is known only by its pane. */
export function hasHooks({ key, agent }: Row): boolean {
  return key !== agent?.paneId;
}

/** Whether `id` names the row, or one of its items. */
export function holdsStop({ key, items, missed }: Row, id: string | undefined): boolean {
  return key === id || [...items, ...missed].some((item) => item.id === id);
}

/** Counts each question, permission and review of the row, or else the row itself, as far as they wait. */
export function waitingCount(row: Row): number {
  const questions = row.items.map((item) => (item.kind === "permission" && item.payload.questions?.length) || 1);
  return questions.reduce((sum, count) => sum + count, 0) || Number(waits(row));
}

/** Returns the rows of Home, the most urgent first. The listener has said which item is whose. */
export function rowsOf(
  agents: readonly ReachableAgent[],
  panes: ReadonlyMap<string, PlacedPane>,
  items: readonly PendingItem[],
  missed: readonly MissedQuestion[],
): Row[] {
  const ids = new Set(agents.map(({ id }) => id));
  const owner = ({ agentId = "" }: PendingItem): string | undefined => (ids.has(agentId) ? agentId : undefined);
  const open = items.filter(({ id }) => !missed.some((one) => one.id === id));
  const [byAgent, missedBy] = [Map.groupBy(open, owner), Map.groupBy(missed, owner)];
  const names = distinctNames(agents);
  const ofAgents = agents.map((agent): Row => {
    const { id: key, machine, source, state, since, seen, pane } = agent;
    const placed = pane && panes.get(paneKey(pane));
    const asked = { items: byAgent.get(key) ?? [], missed: missedBy.get(key) ?? [] };
    return { key, ...(names.get(agent) as Names), machine, source, state, since, seen, ...asked, placed, agent };
  });
  const alone = (item: PendingItem): Row => {
    const { id: key, agent, machineId: machine, session, pane, source, time } = item;
    const placed = panes.get(paneKey({ machine, session, pane }));
    const [since, title] = [
      Date.parse(time),
      agentTitle({ program: agent ?? "A program", folder: placed?.pane.arg ?? "" }),
    ];
    return {
      key,
      title,
      machine,
      source,
      state: "needs_you",
      since,
      seen: false,
      items: [item],
      missed: [],
      placed,
    };
  };
  const late = (missedBy.get(undefined) ?? []).map(
    (one): Row => ({ ...alone(one), state: "ended", items: [], missed: [one] }),
  );
  const rank = (row: Row): number => (waits(row) ? 0 : row.missed.length > 0 ? 1 : 2);
  const rows = [...ofAgents, ...(byAgent.get(undefined) ?? []).map(alone), ...late];
  return rows.sort((a, b) => rank(a) - rank(b) || byUrgency(a, b));
}
