import { waits } from "../../protocol/agent-state.ts";
import { rowTitle } from "../home/words.ts";
import type { Row } from "../state/rows.ts";
import type { PlacedPane, WorldState } from "../state/world.ts";
import { sessionTitle } from "./names.ts";

const MATCHES_SHOWN = 50;

/** A result in the palette. It leads to its pane, or to its row in the home view if it has no pane. */
export interface PaletteMatch {
  key: string;
  title: string;
  trail: string;
  pane?: PlacedPane;
  row?: Row;
}

function trailOf({ placedTab, pane }: PlacedPane): string {
  const tab = /^\d*$/.test(placedTab.tab.label) ? "" : placedTab.tab.label;
  return [placedTab.machine.name, sessionTitle(placedTab.session.session), placedTab.space.label, tab, pane.id]
    .filter(Boolean)
    .join(" › ");
}

/** Finds what contains every word of the query. What waits for the person comes first, in the home view's order. */
export function paletteMatches(world: WorldState, rows: readonly Row[], query: string): PaletteMatch[] {
  const words = query.toLowerCase().split(/\s+/);
  const ofPane = (pane: PlacedPane, row?: Row): PaletteMatch => ({
    key: row?.key ?? pane.key,
    title: pane.pane.title,
    trail: trailOf(pane),
    pane,
    row,
  });
  const ofRow = (row: Row): PaletteMatch =>
    row.placed && row.items.length === 0
      ? ofPane(row.placed, row)
      : { key: row.key, title: rowTitle(row), trail: row.source, row };
  const waiting = rows.filter(waits).map(ofRow);
  const panes = [...world.panes.value.values()].filter((placed) => !waiting.some(({ pane }) => pane === placed));
  const paneless = rows.filter((row) => !waits(row) && !row.placed);
  return [...waiting, ...panes.map((pane) => ofPane(pane)), ...paneless.map(ofRow)]
    .filter(({ title, trail, pane }) => {
      const text = [title, trail, pane?.pane.arg, pane?.pane.agent].join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    })
    .slice(0, MATCHES_SHOWN);
}
