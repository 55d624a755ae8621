import type { VNode } from "preact";
import { isUnseen, STATE_WORDS } from "../../protocol/agent-state.ts";
import type { PaneView } from "../../server/api/space-view.ts";
import type { SessionRef } from "../../session/ref.ts";
import { useHome } from "../state/parts.ts";
import type { Row } from "../state/rows.ts";
import { paneKey } from "../state/world.ts";
import "./status.css";

/** The states that are marked, the most urgent first. */
const MARKED = ["needs_you", "failed", "done", "working"] as const;

/** Shows the most urgent state among Home's rows for these panes, if any is worth a mark. */
export function Status({ session, panes }: { session: SessionRef; panes: readonly PaneView[] }): VNode | null {
  const byPane = useHome().byPane.value;
  const rows = panes.flatMap(({ id }) => byPane.get(paneKey({ ...session, pane: id })) ?? []).filter(isMarked);
  const state = MARKED.find((state) => rows.some((row) => row.state === state));
  return state ? <span class={`status ${state}`}>{STATE_WORDS[state]}</span> : null;
}

/** A sandbox can claim any pane, so it can ask for the person there, but never say how that pane's agent stands. */
function isMarked(row: Row): boolean {
  return row.state === "needs_you" || (!row.agent?.confined && (row.state === "working" || isUnseen(row)));
}
