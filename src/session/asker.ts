import type { Machine } from "../machine/machine.ts";
import { DESK } from "../protocol/pane.ts";
import { shortFolder } from "../protocol/text.ts";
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
  /** The pane that a caller on the desk really runs in. */
  terminalPane?: Target;
  /** The agent's name and tmux pane, from the ring. On the desk, this field and `cwd` tell askers apart. */
  from?: string;
  /** An id from the agent's environment, if it has one, that tells it from other agents of the same program. */
  caller?: string;
  /** The agent's program, and its id if the agent is known. */
  agent?: string;
  agentId?: string;
  /** Whether the request came through the sandbox mailbox. */
  confined: boolean;
}

export function askerKey({ machine, session, pane, cwd, from, terminalPane }: Asker): string {
  // `from` has a tmux pane's id, which is unique only within its server.
  const onDesk = terminalPane ? [cwd, from, terminalPane.session.name] : [cwd, from];
  return JSON.stringify([machine.id, session.name, pane.id === DESK ? onDesk : pane.id]);
}

/** Returns the pane that the asker runs in, or undefined for a caller on the desk in no pane that ovvi knows. */
export function ownPaneOf(
  asker: Target & { terminalPane?: Target },
): { machine: string; session: string; pane: string } | undefined {
  const { session, pane } = asker.terminalPane ?? asker;
  return pane.id === DESK ? undefined : { machine: session.machine.id, session: session.name, pane: pane.id };
}

/** Names an asker, as in `claude on devbox · workspace shop in ~/shop`. The desk gives a folder, and tmux a window. */
export function describeAsker(asker: Asker): string {
  const { machine, cwd, agent } = asker;
  const { session, pane } = asker.terminalPane ?? asker;
  const place = [session.describePane?.(pane), !asker.terminalPane && shortFolder(cwd)].filter(Boolean).join(" in ");
  return `${agent ? `${agent} on ` : ""}${machine.name}${place && ` · ${place}`}`;
}
