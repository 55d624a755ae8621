import { effect } from "@preact/signals";
import { isUnseen } from "../../protocol/agent-state.ts";
import type { Parts } from "./parts.ts";

/** Tells the listener of each finished turn whose pane or conversation the person has before them. */
export function reportSeen(parts: Pick<Parts, "link" | "browserState" | "home" | "screen" | "agentScreen">): void {
  const { link, browserState, home, screen, agentScreen } = parts;
  effect(() => {
    if (!browserState.visible.value || !browserState.active.value) return;
    for (const row of home.rows.value.filter(isUnseen)) {
      const isOpen = agentScreen.showsConversation.value && agentScreen.row.value === row;
      if (isOpen ? agentScreen.showsEnd.value : row.placed && screen.seen.value.includes(row.placed))
        link.call("agents.seen", { id: row.key }).catch(() => {});
    }
  });
}
