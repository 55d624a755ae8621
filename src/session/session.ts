import type { Machine } from "../machine/machine.ts";
import type { Controls } from "./controls.ts";
import type { Direction, Layout } from "./layout.ts";
import type { TerminalFrame, TerminalInput, TerminalRequest } from "./terminal.ts";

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
  /** Stays the same when the pane moves. */
  terminal?: string;
  /** As an agent told herdr: an id or a file. It can be left from an earlier agent. */
  conversation?: { agent: string; value: string };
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

export interface NewPane {
  label?: string;
  /** What runs in it, where panes run anything. Without it, the user's shell. */
  argv?: readonly string[];
  env?: Record<string, string>;
}

export interface Placement {
  /** The pane that it goes beside, or whose tab its own tab follows. */
  near: string;
  way: Direction | "tab";
  cwd: string;
  /** Tells askers apart on the desk, where each has a tab for its cards. */
  owner: string;
}

/** Panes that agents ask from: a herdr session, or the machine's desk. */
export interface Session {
  readonly machine: Machine;
  readonly name: string;
  /** Absent for the desk. */
  readonly socket?: string;
  /** Absent for the desk too. */
  readonly controls?: Controls;
  /** As last read. It is the same object for as long as nothing in it changes. */
  readonly spaces: readonly Space[];
  /** As last read, which costs nothing. */
  knownPane(id: string): Pane | undefined;
  /** As it is now. A pane that was moved answers to its old id, with its new one. */
  readPane(id: string): Promise<Pane | undefined>;
  /** Brings `spaces` up to date, as each of the changes below does too. */
  refresh(): Promise<void>;
  /** Takes no focus. A failure leaves no pane or tab behind. */
  add(pane: NewPane, placement: Placement): Promise<Pane>;
  relabel(pane: string, label: string): Promise<void>;
  close(pane: string): Promise<void>;
  /** Gives the tab's splits the ratios that `change` names. Layout writes queue, so it sees what it changes. */
  resize(tab: string, change: (layout: Layout) => { path: boolean[]; ratio: number }[]): Promise<void>;
  terminal(
    request: TerminalRequest,
    signal: AbortSignal,
    input?: AsyncIterable<TerminalInput>,
  ): AsyncIterable<TerminalFrame>;
  /** Shows the session's own notification, and gives whether anybody could see it. */
  toast(title: string, body: string): Promise<boolean>;
  /** Only for the person's own click: an agent never moves the focus. */
  focus(pane: string): Promise<void>;
}

export function panesOf({ spaces }: Pick<Session, "spaces">): Pane[] {
  return spaces.flatMap((space) => space.tabs.flatMap((tab) => tab.panes));
}
