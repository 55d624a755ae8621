import type { Machine } from "../machine/machine.ts";
import type { Layout } from "./layout.ts";
import type { Frame, TerminalInput, TerminalRequest } from "./terminal.ts";

export const AGENT_STATUSES = ["idle", "working", "blocked", "done", "unknown"] as const;
export type AgentStatus = (typeof AGENT_STATUSES)[number];

export interface Pane {
  id: string;
  tab: string;
  space: string;
  agent?: string;
  status?: AgentStatus;
  label?: string;
  title?: string;
  cwd?: string;
  /** The height of its terminal. */
  rows?: number;
}

/** Shares of a tab, from 0 to 1. */
export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Tab {
  id: string;
  label: string;
  /** Whether herdr's own focus is here. */
  focused: boolean;
  /** `cols` is the pane's width in herdr. */
  panes: (Pane & { rect: Rect; cols?: number })[];
}

export interface Space {
  id: string;
  label: string;
  tabs: Tab[];
}

/** Panes that agents ask from: a herdr session, or the machine's desk. */
export interface Session {
  readonly machine: Machine;
  readonly name: string;
  /** Absent for the desk. */
  readonly socket?: string;
  /** As last read. It is the same object for as long as nothing in it changes. */
  readonly spaces: readonly Space[];
  /** As last read, which costs nothing. */
  knownPane(id: string): Pane | undefined;
  /** As it is now. A pane that was moved answers to its old id, with its new one. */
  readPane(id: string): Promise<Pane | undefined>;
  /** Gives the tab's splits the ratios that `change` names. Layout writes queue, so it sees what it changes. */
  resize(tab: string, change: (layout: Layout) => { path: boolean[]; ratio: number }[]): Promise<void>;
  terminal(request: TerminalRequest, signal: AbortSignal, input?: AsyncIterable<TerminalInput>): AsyncIterable<Frame>;
  /** Shows the session's own notification, and gives whether anybody could see it. */
  toast(title: string, body: string): Promise<boolean>;
  /** Only for the person's own click: an agent never moves the focus. */
  focus(pane: string): Promise<void>;
}
