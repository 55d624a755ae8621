import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { KindIcon } from "../shell/kind-icon.tsx";
import { isChanges } from "../state/agent-screen.ts";
import { useAgentScreen, useBrowserState, useScreen, useWorld } from "../state/parts.ts";
import type { Row } from "../state/rows.ts";
import type { PlacedPane } from "../state/world.ts";
import { stepByArrow } from "../ui/keys.ts";
import { ChangeCount } from "./change-count.tsx";
import "./tabs.css";

/** The tabs of an agent's screen: its conversation, its changes, its terminal and its cards. */
export function AgentTabs({ row }: { row: Row }): VNode {
  const agentScreen = useAgentScreen();
  const screen = useScreen();
  const world = useWorld();
  const { phone } = useBrowserState();
  const strip = useRef<HTMLElement>(null);
  const [own, placed, cards] = [agentScreen.own.value, agentScreen.placed.value, agentScreen.cards.value];
  const inChanges = agentScreen.at.value?.view === "changes" || (placed !== undefined && isChanges(placed, row));
  const hasChanges = row.agent?.repository !== undefined || row.key in world.changes.value;
  useLayoutEffect(
    () => strip.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" }),
    [placed?.key],
  );

  function tab(view: string | undefined, isShown: boolean, words: ComponentChildren, pane?: PlacedPane): VNode {
    function choose({ detail }: MouseEvent): void {
      agentScreen.choose(row, view);
      // Only a pointer moves the focus to the pane, because a person at the keyboard may be stepping through the tabs.
      if (pane && detail > 0 && !phone.value) screen.focus(pane.at, pane.pane.iid !== undefined);
    }
    return (
      <button key={view ?? ""} type="button" aria-current={isShown ? "page" : undefined} onClick={choose}>
        {words}
      </button>
    );
  }
  const waits = (among: PlacedPane[]): VNode | false =>
    among.some(({ pane }) => pane.review) && (
      <span class="status needs_you">
        <span class="spoken">waits for your review</span>
      </span>
    );
  const changes = (
    <>
      Changes <ChangeCount row={row} />
      {waits(cards.filter((card) => isChanges(card, row)))}
    </>
  );

  return (
    <nav
      class="agent-tabs"
      aria-label="This agent"
      ref={strip}
      data-region
      data-steady
      tabIndex={-1}
      onKeyDown={stepByArrow("button", "ArrowLeft", "ArrowRight")}
    >
      {tab(undefined, agentScreen.showsConversation.value, "Conversation")}
      {(hasChanges || inChanges) && tab("changes", inChanges, changes)}
      {own && tab("terminal", placed === own, "Terminal", own)}
      {cards
        .filter((card) => !isChanges(card, row))
        .map((card) => {
          const words = (
            <>
              <KindIcon kind={card.pane.kind} />
              <span class="name">{card.pane.title}</span>
              {waits([card])}
            </>
          );
          return tab(card.pane.iid, placed === card && !inChanges, words, card);
        })}
    </nav>
  );
}
