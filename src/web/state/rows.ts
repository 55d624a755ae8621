import type { AgentView } from "../../agents/view.ts";
import type { PendingItem } from "../../attention/kinds/table.ts";
import { type AgentState, byUrgency } from "../../protocol/agent-state.ts";
import { type PlacedPane, paneKey } from "./world.ts";

/** One line of the home view: an agent, or a pending item whose asker is no known agent. */
export interface Row {
  key: string;
  name: string;
  machine: string;
  folder: string;
  source: string;
  state: AgentState;
  since?: number;
  seen: boolean;
  items: PendingItem[];
  placed?: PlacedPane;
  agent?: AgentView;
}

/** Returns the rows of Home, the most urgent first. The listener has said which item is whose. */
export function rowsOf(
  agents: readonly AgentView[],
  panes: ReadonlyMap<string, PlacedPane>,
  items: readonly PendingItem[],
): Row[] {
  const ids = new Set(agents.map(({ id }) => id));
  const byAgent = Map.groupBy(items, ({ agentId = "" }) => (ids.has(agentId) ? agentId : undefined));
  const ofAgents = agents.map((agent): Row => {
    const { id: key, program: name, machine, folder, source, state, since, seen, pane } = agent;
    const placed = pane && panes.get(paneKey(pane));
    return { key, name, machine, folder, source, state, since, seen, items: byAgent.get(key) ?? [], placed, agent };
  });
  const alone = (byAgent.get(undefined) ?? []).map((item): Row => {
    const { id: key, agent, machineId: machine, session, pane, source, time } = item;
    const placed = panes.get(paneKey({ machine, session, pane }));
    const [name, folder, since] = [agent ?? "A program", placed?.pane.arg ?? "", Date.parse(time)];
    return { key, name, machine, folder, source, state: "needs_you", since, seen: false, items: [item], placed };
  });
  return [...ofAgents, ...alone].sort(byUrgency);
}

/**
 * Keeps an item in the row that it had `before`. Its agent or its pane can come or go, as when a link drops. An item
 * that changes its row is drawn anew, which would take its text box away while the person types.
 */
export function withItemHeld(rows: Row[], before: readonly Row[], itemId: string | undefined): Row[] {
  const holds = ({ items }: Row): boolean => items.some(({ id }) => id === itemId);
  const [was, now] = [before.find(holds), rows.find(holds)];
  if (!was || !now || was.key === now.key) return rows;
  const item = now.items.filter(({ id }) => id === itemId);
  const held = rows.find(({ key }) => key === was.key) ?? { ...was, placed: undefined, items: [] };
  const rest = now.items.filter(({ id }) => id !== itemId);
  const left = now.key === itemId ? [] : [{ ...now, items: rest }];
  return [...rows.filter((row) => row !== now && row !== held), ...left].toSpliced(before.indexOf(was), 0, {
    ...held,
    state: "needs_you",
    items: [...item, ...held.items],
  });
}
