import type { Page } from "../state/page.ts";
import type { Row } from "../state/rows.ts";
import type { PlacedPane } from "../state/world.ts";

/** Shows a pane as its terminal or as its chat. */
export function showAs({ link, attempt, show }: Page, { at, pane }: PlacedPane, view: "chat" | "tui"): void {
  if (pane.chat && pane.chat.view !== view) attempt(link.call("chat.view", { at, view }).then(() => show(at)));
  else show(at);
}

/** Where a row leads. */
export function waysOf(page: Page, { key, placed, agent }: Row): { terminal?(): void; chat?(): void } {
  const read = (): void => {
    page.home.reading.value = key;
  };
  return {
    terminal: placed && (() => showAs(page, placed, "tui")),
    chat: placed?.pane.chat ? () => showAs(page, placed, "chat") : agent?.conversation ? read : undefined,
  };
}
