import { parseLabel } from "../../cards/label.ts";
import type { Opening } from "../../cards/openings.ts";
import { type PaneSummary, summarizePane } from "../../cards/pane-summary.ts";
import type { Rect } from "../../session/layout.ts";
import type { PaneRef } from "../../session/ref.ts";
import type { Session, Space } from "../../session/session.ts";
import type { ChatView } from "../../store/chats.ts";
import type { ServerContext } from "../context.ts";

export interface PaneView extends PaneSummary {
  id: string;
  rect: Rect;
  agent?: string;
  /** The agents on whose screens the card belongs. It is absent if there is none, or none is known. */
  agentIds?: string[];
  /** The card shows an agent's changes, and only that agent's screen leads to it. */
  unlisted?: true;
  /** Whether the card has replaced another, to which it can go back. */
  back: boolean;
  opening?: Opening;
  /** The scope that a card's comments belong to. */
  scope?: string;
  /** The id of the open review that has this card, whatever the card shows now. */
  heldFor?: string;
  /** The id of the open review whose verdict is given on this card, as the card is now. */
  review?: string;
  /** This is set only for an agent that has the chat view. */
  chat?: { agent: string; view: ChatView };
  cols?: number;
  rows?: number;
  /** Whether the pane keeps its size when a window takes control of it. */
  keepsSize?: boolean;
  /** The multiplexer, such as `tmux`, that a click can switch to this pane. */
  focusIn?: string;
}

export interface TabView {
  id: string;
  label: string;
  focused: boolean;
  /** The pane that asked for this desk tab's cards. While that pane exists, the cards are drawn beside it. */
  beside?: PaneRef;
  panes: PaneView[];
}

export interface SpaceView {
  id: string;
  label: string;
  tabs: TabView[];
}

/** Returns a space of a session as a window gets it, with all that the listener knows of its cards and chats. */
export function spaceView(
  session: Session,
  space: Space,
  { cardPlacer, cardOwners, agents, reviews }: ServerContext,
): SpaceView {
  const tabs = space.tabs.map((tab) => ({
    ...tab,
    panes: tab.panes.map((pane) => {
      const { id, rect, agent, cols, rows } = pane;
      const summary = summarizePane(pane);
      const record = agents.chats.of({ session, pane });
      const chat = record && { agent: record.agent, view: record.view };
      const { iid = "" } = summary;
      const [back, opening] = [cardPlacer.canGoBack(iid), cardPlacer.openings.of(iid)];
      const card = parseLabel(pane.label);
      return {
        ...summary,
        scope: card && reviews.scopes.of(session.machine.id, card),
        heldFor: card && reviews.scopes.holderOf(session.machine.id, card.iid)?.id,
        review: card && reviews.cards.decidedOn(session.machine.id, card)?.id,
        agentIds: card && cardOwners.of(session.machine.id, card.iid),
        unlisted: pane.unlisted,
        chat,
        back,
        opening,
        id,
        rect,
        agent,
        cols,
        rows,
        keepsSize: session.keepsSize,
        focusIn: session.focus && session.kind,
      };
    }),
  }));
  return { ...space, tabs };
}
