import type { TabView } from "../../server/api/world.ts";

/** What follows an `@` only tells one life of a tmux server from the next. */
export function sessionTitle(name: string): string {
  return name === "desk" ? "Desk" : name.replace(/@[\d-]+$/, "");
}

export function sessionProgram(name: string): "tmux" | "herdr" {
  return /^tmux.*@[\d-]+$/.test(name) ? "tmux" : "herdr";
}

/** herdr numbers a tab that nobody has named, and its first pane says more. */
export function tabTitle({ label, panes }: TabView): string {
  const first = panes.find((pane) => pane.agent) ?? panes[0];
  return /^\d*$/.test(label) && first ? first.title : label;
}
