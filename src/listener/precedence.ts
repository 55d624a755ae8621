import type { Bell } from "../machine/contract.ts";
import { type Presence, RANKS, type Rank } from "../protocol/presence.ts";
import { sessionRef } from "../session/ref.ts";
import type { Session } from "../session/session.ts";
import type { Station } from "./context.ts";

/** Of two that are in use, the one that has the session in view is the better placed. */
function standing(rank: Rank, showsSession: boolean): number {
  return RANKS.indexOf(rank) + Number(rank === "in_use" && showsSession);
}

/** Whether to let another listener take a request from `session` first. */
export function yields({ rivals }: Bell, session: Session, station: Station): boolean {
  const always = station.config().always_yield;
  if (!always && rivals.length === 0) return false;
  const ours = standing(station.rank(), station.services.view.windows.shown(sessionRef(session)).length > 0);
  const shows = (rival: Presence): boolean =>
    rival.sessions.some(({ socket, shown }) => socket === session.socket && shown.length > 0);
  return (
    (always && ours < standing("in_use", true)) || rivals.some((rival) => standing(rival.rank, shows(rival)) > ours)
  );
}
