import { OvviError } from "../protocol/errors.ts";
import { askerKey, ownPaneOf, type Target } from "../session/asker.ts";
import { refOf } from "../session/ref.ts";
import type { Placement, Session } from "../session/session.ts";
import type { View } from "../view/view.ts";
import { flag, option, paneArgument } from "./arguments.ts";
import { NO_WINDOW } from "./consent.ts";
import type { CommandContext } from "./context.ts";

/** The options that say where a new pane goes. With none of them, it goes to the right of the asker. */
export const PLACE_ARGUMENTS = {
  down: flag("Below the asking pane, or below the one given with --beside"),
  beside: option(paneArgument("To the right of that pane")),
  tab: flag("In a new tab after the asker's, which is not selected"),
  float: flag("In a new tab, and floated over the window"),
};

interface PlaceOptions {
  down: boolean;
  beside?: Target;
  tab: boolean;
  float: boolean;
}

export function countPlaces({ down, beside, tab, float }: PlaceOptions): number {
  return [down || beside, tab, float].filter(Boolean).length;
}

/** Works out where a new pane goes. Throws for an impossible place, before any pane is made. */
export function choosePlace(
  place: PlaceOptions,
  { asker, view, checkCaller }: CommandContext,
): { session: Session; placement: Placement } {
  if (countPlaces(place) > 1)
    throw new OvviError("usage", "give at most one place: --down, --beside, --tab or --float");
  if (place.float && view.windows.count === 0) throw new OvviError("failed", NO_WINDOW);
  if (place.float) view.floats.checkRoom();
  const { session, pane } = place.beside ?? asker;
  const beside = ownPaneOf(asker);
  const way = place.tab || place.float ? "tab" : place.down ? "down" : "right";
  return {
    session,
    placement: { near: pane.id, way, cwd: asker.cwd || "/", owner: askerKey(asker), beside, checkWanted: checkCaller },
  };
}

/** Cards that open together form a grid: each splits the oldest of the largest cards, down and across in turn. */
export function nextInGrid(made: readonly Target[], first: Placement): Placement {
  const round = Math.floor(Math.log2(made.length));
  const halved = made[made.length - 2 ** round];
  return halved ? { ...first, near: halved.pane.id, way: round % 2 === 0 ? "down" : "right" } : first;
}

/** Floats the pane if that was asked for, and returns whether the person sees it. */
export async function floatIfAsked(target: Target, { float }: PlaceOptions, view: View): Promise<boolean> {
  const at = refOf(target);
  if (float) view.floats.raise(at, view.floats.get(at)?.onTop ?? false);
  const tab = target.session.spaces.flatMap(({ tabs }) => tabs).find(({ id }) => id === target.pane.tab);
  return view.windows.comesIntoView(at, float ? undefined : target.pane.tab, tab?.beside);
}
