import type { TabView } from "../../server/api/world.ts";

/** Drops the suffix after `@`, which only tells one run of a tmux server from the next. */
export function sessionTitle(name: string): string {
  return name === "desk" ? "Desk" : name.replace(/@[\d-]+$/, "");
}

export function sessionProgram(name: string): "tmux" | "herdr" {
  return /^tmux.*@[\d-]+$/.test(name) ? "tmux" : "herdr";
}

/** herdr gives an unnamed tab a number, so the title of the tab's first agent or first pane is used instead. */
export function tabTitle({ label, panes }: TabView): string {
  const first = panes.find((pane) => pane.agent) ?? panes[0];
  return /^\d*$/.test(label) && first ? first.title : label;
}
