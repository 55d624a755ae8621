import type { VNode } from "preact";
import type { PaneView } from "../../server/api/world.ts";
import { useHome } from "../state/parts.ts";
import "./status.css";

/** The statuses that are shown, the most urgent first. */
const WORDS = { blocked: "needs you", done: "done", working: "working" } as const;
type Notable = keyof typeof WORDS;

function mostUrgentStatus(panes: readonly PaneView[]): Notable | undefined {
  return (Object.keys(WORDS) as Notable[]).find((status) => panes.some((pane) => pane.status === status));
}

/** Shows the most urgent status of the agents in these panes, if any is in `WORDS`. */
export function Status({ panes }: { panes: readonly PaneView[] }): VNode | null {
  const asking = useHome().askingPanes.value;
  const status = panes.some((pane) => asking.has(pane)) ? "blocked" : mostUrgentStatus(panes);
  return status ? <span class={`status ${status}`}>{WORDS[status]}</span> : null;
}
