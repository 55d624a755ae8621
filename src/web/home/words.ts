import type { Row } from "../state/rows.ts";

/** Returns the agent's name, with its tab's label or else its folder's name to tell it from other agents. */
export function rowTitle({ name, placed, folder }: Row): string {
  const label = placed?.placedTab.tab.label ?? "";
  const own = /^\d*$/.test(label) ? folder.split("/").findLast(Boolean) : label;
  return own ? `${name} · ${own}` : name;
}

/** Returns the agent's title, repository and branch, as far as they are known. */
export function whatItWorksOn({ agent }: Row): string {
  return [agent?.title, agent?.repository, agent?.branch].filter(Boolean).join(" · ");
}
