import type { Machine } from "../machine/machine.ts";
import { DESK } from "../protocol/pane.ts";
import type { Pane, Session } from "./session.ts";

const MAX_FOLDER_LENGTH = 60;

/** A pane, with the session and so the machine that are part of its identity. */
export interface Target {
  session: Session;
  pane: Pane;
}

/** Who made a request. */
export interface Asker extends Target {
  machine: Machine;
  cwd: string;
  /** The pane that a caller on the desk really runs in. */
  terminalPane?: Target;
  /** On the desk, this and the folder tell askers apart. */
  from?: string;
  /** Tells it from other agents of its program, if its environment has something that does. */
  caller?: string;
  agent?: string;
  /** It came through the sandbox mailbox. */
  confined: boolean;
}

export function askerKey({ machine, session, pane, cwd, from, terminalPane }: Asker): string {
  // `from` has a tmux pane's id, which is unique only within its server.
  const onDesk = terminalPane ? [cwd, from, terminalPane.session.name] : [cwd, from];
  return JSON.stringify([machine.id, session.name, pane.id === DESK ? onDesk : pane.id]);
}

/** Undefined for a caller on the desk that runs in no pane that ovvi knows. */
export function ownPaneOf(asker: Asker): { machine: string; session: string; pane: string } | undefined {
  const { session, pane } = asker.terminalPane ?? asker;
  return pane.id === DESK ? undefined : { machine: session.machine.id, session: session.name, pane: pane.id };
}

/** Such as `claude on devbox · w1:p3 in ~/shop`. On the desk there is only the folder, and in tmux only the window. */
export function describeAsker(asker: Asker): string {
  const { machine, cwd, agent } = asker;
  const { session, pane } = asker.terminalPane ?? asker;
  const place = [session.describePane?.(pane), !asker.terminalPane && shortFolder(cwd)].filter(Boolean).join(" in ");
  return `${agent ? `${agent} on ` : ""}${machine.name}${place && ` · ${place}`}`;
}

/** With `~` for a home folder. A long one keeps its end, which says most. */
export function shortFolder(folder: string): string {
  const short = folder.replace(/^\/(root|(home|Users)\/[^/]+)(?=\/|$)/, "~");
  return short.length > MAX_FOLDER_LENGTH ? `…${short.slice(1 - MAX_FOLDER_LENGTH).toWellFormed()}` : short;
}
