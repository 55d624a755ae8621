import { agentWork } from "../../protocol/agent-name.ts";
import { programWords } from "../agent/words.ts";
import type { HomeState } from "../state/home.ts";
import type { Row } from "../state/rows.ts";
import type { PlacedPane, WorldState } from "../state/world.ts";
import { sessionTitle } from "./names.ts";

const MATCHES_SHOWN = 50;

/** A result in the palette. It is a row of Home, or else a pane in which no agent runs. */
export interface PaletteMatch {
  key: string;
  title: string;
  trail: string;
  /** Other words by which it is found. */
  rest: (string | undefined)[];
  pane?: PlacedPane;
  row?: Row;
}

/** Finds what contains every word of the query. A match by name comes first, and then Home's order decides. */
export function paletteMatches(world: WorldState, home: HomeState, query: string): PaletteMatch[] {
  const words = query.toLowerCase().split(/\s+/);
  const has = (parts: PaletteMatch["rest"]): boolean => {
    const text = parts.join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const panes = [...world.panes.value.values()].filter(({ key, pane }) => !pane.unlisted && !home.agentIn(key));
  const all = [...home.rows.value.map((row) => rowMatch(row, world)), ...panes.map(paneMatch)];
  const byName = all.filter(({ title, trail }) => has([title, trail]));
  const byRest = all.filter(({ title, trail, rest }) => has([title, trail, ...rest]));
  const byPhrase = byRest.filter(({ title }) => title.toLowerCase().includes(words.join(" ")));
  return [...new Set([...byPhrase, ...byName, ...byRest])].slice(0, MATCHES_SHOWN);
}

function rowMatch(row: Row, world: WorldState): PaletteMatch {
  const { key, title, source, agent, placed } = row;
  const trail = agent ? `${agentWork(agent)} · ${programWords(agent, world.machine(row.machine)?.name)}` : source;
  return {
    key,
    title,
    trail,
    rest: [agent?.folder, agent?.text, placed?.placedTab.tab.label, placed?.pane.id],
    row,
  };
}

function paneMatch(placed: PlacedPane): PaletteMatch {
  const { key, placedTab, pane } = placed;
  const tab = /^\d*$/.test(placedTab.tab.label) ? "" : placedTab.tab.label;
  const trail = [placedTab.machine.name, sessionTitle(placedTab.session.session), placedTab.space.label, tab];
  return { key, title: pane.title, trail: trail.filter(Boolean).join(" › "), rest: [pane.arg, pane.id], pane: placed };
}
