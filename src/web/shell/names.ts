import type { HomeState } from "../state/home.ts";
import { narrowTitle } from "../state/names.ts";
import { type PlacedPane, type PlacedTab, paneKey } from "../state/world.ts";

/** Drops the suffix after `@`, which only tells one run of a tmux server from the next. */
export function sessionTitle(name: string): string {
  return name === "desk" ? "Desk" : name.replace(/@[\d-]+$/, "");
}

/** A pane in which an agent runs has the agent's name. */
export function paneTitle({ key, pane }: Pick<PlacedPane, "key" | "pane">, home: HomeState): string {
  const row = home.agentIn(key);
  return row ? narrowTitle(row) : pane.title;
}

/**
 * herdr gives an unnamed tab a number, and tmux names a window for its program, which says nothing of an agent's work.
 * Such a tab gets the title of its first agent, or else of its first pane.
 */
export function tabTitle({ session, tab }: Pick<PlacedTab, "session" | "tab">, home: HomeState): string {
  const pane = tab.panes.find(({ agent }) => agent) ?? tab.panes[0];
  const [, number = "", name] = /^(\d+ )?(.*)$/s.exec(tab.label) ?? [];
  const isProgram = pane?.agent && (name === pane.agent || name === "node");
  if (!pane || (!/^\d*$/.test(tab.label) && !isProgram)) return tab.label;
  return number + paneTitle({ key: paneKey({ ...session, pane: pane.id }), pane }, home);
}
