import type { PendingItem } from "../../attention/kinds/table.ts";
import type { PaneView, World } from "../../server/api/world.ts";
import type { PaneRef } from "../../session/ref.ts";
import type { AgentStatus } from "../../session/session.ts";
import { type PlacedPane, paneKey } from "./world.ts";

export type KnownAgent = World["agents"][number];
export type RowState = "needs_you" | "failed" | "working" | "done" | "idle";

/** One line of the home view: an agent, or a pending item whose asker is no known agent. */
export interface Row {
  key: string;
  name: string;
  machine: string;
  folder: string;
  state: RowState;
  /** The time at which the state began, in milliseconds since 1970. herdr does not report it for a pane's status. */
  since?: number;
  text: string;
  /** Whether the person has looked at how the agent's turn ended. */
  seen: boolean;
  items: PendingItem[];
  placed?: PlacedPane;
  agent?: KnownAgent;
}

const PANE_STATES: Record<AgentStatus, RowState> = {
  blocked: "needs_you",
  working: "working",
  done: "done",
  idle: "idle",
  unknown: "idle",
};

/** Returns the rows of Home, the most urgent first. */
export function rowsOf(
  agents: readonly KnownAgent[],
  panes: ReadonlyMap<string, PlacedPane>,
  items: readonly PendingItem[],
): Row[] {
  const rows = agents.map((agent) => agentRow(agent, agent.at && panes.get(paneKey(agent.at))));
  // A sandbox can claim any pane, so its row never stands in for another's, and it joins no other's row.
  const trusted = (): Row[] => rows.filter(({ agent }) => !agent?.confined);
  const claimed = new Set(trusted().map(({ placed }) => placed));
  const unplaced = new Set(trusted().filter(({ agent }) => !agent?.at));
  for (const placed of panes.values()) {
    if (!placed.pane.agent || claimed.has(placed)) continue;
    const row = paneRow(placed);
    const twin = [...unplaced].find((other) => isTwin(row, other));
    if (twin) unplaced.delete(twin);
    else rows.push(row);
  }
  for (const item of items) {
    const placed = panes.get(paneKey(askingPane(item)));
    const inPane = trusted().filter(
      (row) => placed && !item.confined && row.placed === placed && row.name === item.agent,
    );
    const named = rows.find(({ key }) => item.kind === "permission" && key === item.payload.agent);
    const owner = named ?? (inPane.length === 1 ? inPane[0] : undefined);
    if (!owner) rows.push(itemRow(item, placed));
    else if (owner.items.push(item) === 1) Object.assign(owner, { state: "needs_you", since: Date.parse(item.time) });
  }
  return rows.sort((a, b) => rank(a) - rank(b) || timeOrder(a) - timeOrder(b));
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

export function waits({ state, seen }: Row): boolean {
  return state === "needs_you" || (state === "failed" && !seen);
}

/**
 * Returns the panes whose agent waits for an answer. During `ask` or `review`, hooks and herdr still say "working". A
 * confined item counts too, since every MCP call is confined and the pane's mark shows none of the item's words.
 */
export function askingPanes(rows: readonly Row[]): Set<PaneView> {
  return new Set(
    rows.flatMap(({ placed, items }) => {
      if (!placed?.pane.agent || !items.some(({ agent }) => agent === placed.pane.agent)) return [];
      // With a card beside it, the placed pane is a narrower copy of the tab's own pane, so both are listed.
      return [placed.pane, ...placed.placedTab.tab.panes.filter(({ id }) => id === placed.pane.id)];
    }),
  );
}

function askingPane({ machineId, session, pane }: PendingItem): PaneRef {
  return { machine: machineId, session, pane };
}

function rank(row: Row): number {
  if (waits(row)) return row.state === "needs_you" ? 0 : 1;
  return row.state === "working" ? 2 : row.state === "idle" ? 4 : 3;
}

/** Sorts waiting and working rows oldest first, and the other rows newest first. */
function timeOrder(row: Row): number {
  return (row.since ?? 0) * (rank(row) < 3 ? 1 : -1);
}

/** Whether herdr's row repeats an agent whose hooks named no pane. It does not if only herdr sees a dialog. */
function isTwin(sighted: Row, hooked: Row): boolean {
  const same = (["name", "machine", "folder"] as const).every((part) => sighted[part] === hooked[part]);
  return same && (waits(hooked) || !waits(sighted));
}

function agentRow(agent: KnownAgent, placed?: PlacedPane): Row {
  const { key, program, machine, cwd, state, since, text, seen } = agent;
  return { key, name: program, machine, folder: cwd, state, since, text, seen, items: [], placed, agent };
}

function paneRow(placed: PlacedPane): Row {
  const { agent = "", arg, status = "unknown" } = placed.pane;
  const [key, machine, state] = [placed.key, placed.at.machine, PANE_STATES[status]];
  return { key, name: agent, machine, folder: arg, state, text: "", seen: false, items: [], placed };
}

function itemRow(item: PendingItem, placed?: PlacedPane): Row {
  const { id: key, agent, machineId: machine, time } = item;
  const [name, folder, since] = [agent ?? "A program", placed?.pane.arg ?? "", Date.parse(time)];
  return { key, name, machine, folder, state: "needs_you", since, text: "", seen: false, items: [item], placed };
}
