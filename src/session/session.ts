import type { Machine } from "../machine/machine.ts";
import type { Layout } from "./layout.ts";

export interface Pane {
  id: string;
  tab: string;
  space: string;
  agent?: string;
}

/** Panes that agents ask from: a herdr session, or the machine's desk. */
export interface Session {
  readonly machine: Machine;
  readonly name: string;
  /** Absent for the desk. */
  readonly socket?: string;
  /** As last read, which costs nothing. */
  knownPane(id: string): Pane | undefined;
  /** As it is now. A pane that was moved answers to its old id, with its new one. */
  readPane(id: string): Promise<Pane | undefined>;
  /** Gives the tab's splits the ratios that `change` names. Layout writes queue, so it sees what it changes. */
  resize(tab: string, change: (layout: Layout) => { path: boolean[]; ratio: number }[]): Promise<void>;
  /** Shows the session's own notification, and gives whether anybody could see it. */
  toast(title: string, body: string): Promise<boolean>;
  /** Only for the person's own click: an agent never moves the focus. */
  focus(pane: string): Promise<void>;
}
