import { sessionTitle } from "../shell/names.ts";
import type { Row, RowState } from "../state/rows.ts";
import type { WorldState } from "../state/world.ts";

export const STATE_WORDS: Record<RowState, string> = {
  needs_you: "needs you",
  failed: "failed",
  working: "working",
  done: "done",
  idle: "idle",
};

/** Returns the agent's name, with its tab's label or else its folder's name to tell it from other agents. */
export function rowTitle({ name, placed, folder }: Row): string {
  const label = placed?.placedTab.tab.label ?? "";
  const own = /^\d*$/.test(label) ? folder.split("/").findLast(Boolean) : label;
  return own ? `${name} · ${own}` : name;
}

/** Names a row's machine, pane and folder, in the same words as its notifications if it has any. */
export function whereItRuns({ machine, placed, folder, agent, items }: Row, world: WorldState): string {
  if (agent || !placed) return (agent ?? items[0])?.source ?? "";
  const pane = `${sessionTitle(placed.at.session)}/${placed.pane.id}`;
  return `${world.machine(machine)?.name} · ${pane}${folder && ` in ${folder}`}`;
}

export function duration(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / (24 * 60))} days`;
}
