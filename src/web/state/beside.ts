import type { Rect } from "../../session/layout.ts";
import type { PaneRef } from "../../session/ref.ts";

interface PaneInTab {
  key: string;
  pane: { rect: Rect };
  placedTab: { tab: { beside?: PaneRef } };
}

/**
 * Moves the cards of each tab that lies beside a pane into that pane's tab. The cards get the right half of the pane's
 * area, one tab below the other. A tab whose pane has gone stays where it is.
 */
export function placeBeside<Placed extends PaneInTab>(all: Placed[], paneKey: (at: PaneRef) => string): Placed[] {
  const byHost = Map.groupBy(all, ({ placedTab: { tab } }) => tab.beside && paneKey(tab.beside));
  const hosts = new Set(byHost.get(undefined)?.map(({ key }) => key));
  return all.flatMap((placed) => {
    const { beside } = placed.placedTab.tab;
    if (beside) return hosts.has(paneKey(beside)) ? [] : placed;
    const tabs = [...Map.groupBy(byHost.get(placed.key) ?? [], ({ placedTab }) => placedTab).values()];
    if (tabs.length === 0) return placed;
    const { pane, placedTab } = placed;
    const put = (moved: Placed, rect: Rect): Placed => ({
      ...moved,
      placedTab,
      pane: { ...moved.pane, rect: scaleInto(pane.rect, rect) },
    });
    const cards = tabs.flatMap((own, at) => {
      const room = { x: 0.5, y: at / tabs.length, width: 0.5, height: 1 / tabs.length };
      return own.map((card) => put(card, scaleInto(room, card.pane.rect)));
    });
    return [put(placed, { x: 0, y: 0, width: 0.5, height: 1 }), ...cards];
  });
}

/** Scales a rectangle, given in fractions of a whole, into `room`. */
function scaleInto(room: Rect, { x, y, width, height }: Rect): Rect {
  return {
    x: room.x + x * room.width,
    y: room.y + y * room.height,
    width: width * room.width,
    height: height * room.height,
  };
}
