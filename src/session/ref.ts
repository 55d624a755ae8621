import type { Target } from "./asker.ts";
import type { Session } from "./session.ts";

/** Identifies a session across machines. `machine` is the machine's permanent id. */
export interface SessionRef {
  machine: string;
  session: string;
}

export interface PaneRef extends SessionRef {
  pane: string;
}

export function sessionRef(session: Session): SessionRef {
  return { machine: session.machine.id, session: session.name };
}

export function refOf({ session, pane }: Target): PaneRef {
  return { ...sessionRef(session), pane: pane.id };
}

export function sameSession(a: SessionRef, b: SessionRef): boolean {
  return a.machine === b.machine && a.session === b.session;
}

export function samePane(a: PaneRef, b: PaneRef): boolean {
  return sameSession(a, b) && a.pane === b.pane;
}
