import { useLink, useRouter, useScreen, useToasts, useWorld } from "../state/parts.ts";
import type { Row } from "../state/rows.ts";
import type { PlacedPane } from "../state/world.ts";

/** Returns the actions that open a row's terminal and its chat. Each is absent if the row has no such view. */
export function useWays({ key, placed, agent }: Row): { terminal?(): void; chat?(): void } {
  const link = useLink();
  const router = useRouter();
  const screen = useScreen();
  const { isFull } = useWorld();
  const { attempt } = useToasts();
  function showAs({ at, pane }: PlacedPane, view: "chat" | "tui"): void {
    if (pane.chat && pane.chat.view !== view) attempt(link.call("chat.view", { at, view }).then(() => screen.show(at)));
    else screen.show(at);
  }
  const read = (): void => router.go({ name: "chat", row: agent?.seat ?? key });
  return {
    terminal: placed && (() => showAs(placed, "tui")),
    chat: placed?.pane.chat ? () => showAs(placed, "chat") : agent && isFull.value ? read : undefined,
  };
}
