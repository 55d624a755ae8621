import type { Machine } from "../machine/machine.ts";
import { DESK } from "../protocol/pane.ts";
import type { Pane, Session } from "./session.ts";

/** A pane, with the session and so the machine that are part of its identity. */
export interface Target {
  session: Session;
  pane: Pane;
}

/** Who made a request. */
export interface Asker extends Target {
  machine: Machine;
  cwd: string;
  /** On the desk, this and the folder tell askers apart. */
  from?: string;
  agent?: string;
  /** It came through the sandbox mailbox. */
  confined: boolean;
}

export function askerKey({ machine, session, pane, cwd, from }: Asker): string {
  return JSON.stringify([machine.id, session.name, pane.id === DESK ? [cwd, from] : pane.id]);
}

/** Such as `claude on devbox · w1:p3`, or the folder's name in place of the pane on the desk. */
export function describeAsker({ machine, pane, cwd, agent }: Asker): string {
  const place = pane.id === DESK ? cwd.split("/").at(-1) || cwd : pane.id;
  return `${agent ? `${agent} on ` : ""}${machine.name} · ${place}`;
}
