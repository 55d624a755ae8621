import type { RequestEvent } from "../machine/contract.ts";
import { type Presence, RANKS, type Rank } from "../protocol/presence.ts";
import { sessionRef } from "../session/ref.ts";
import type { Session } from "../session/session.ts";
import type { ListenerContext } from "./context.ts";

/** Between two listeners that are in use, the one that has the session in view scores higher. */
function score(rank: Rank, showsSession: boolean): number {
  return RANKS.indexOf(rank) + Number(rank === "in_use" && showsSession);
}

/** Whether to let another listener take a request from `session` first. */
export function yields({ rivals }: RequestEvent, session: Session, listener: ListenerContext): boolean {
  const always = listener.config().always_yield;
  if (!always && rivals.length === 0) return false;
  const ours = score(listener.rank(), listener.services.view.windows.shown(sessionRef(session)).length > 0);
  const shows = (rival: Presence): boolean =>
    rival.sessions.some(({ socket, shown }) => socket === session.socket && shown.length > 0);
  return (always && ours < score("in_use", true)) || rivals.some((rival) => score(rival.rank, shows(rival)) > ours);
}
