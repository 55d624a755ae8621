import type { Machine } from "../machine/machine.ts";
import type { Controls } from "./controls.ts";
import type { Direction, Layout, RatioChange, Rect } from "./layout.ts";
import type { At } from "./ref-schemas.ts";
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

export interface Tab {
  id: string;
  label: string;
  /** Whether the multiplexer's own focus is here. */
  focused: boolean;
  /** On the desk: the pane, in another session, whose cards these are. */
  beside?: At;
  /** `cols` is the pane's width in the multiplexer. */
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
  /** The pane that an asker on the desk runs in, beside which a window draws that tab. */
  beside?: At;
  /** Throws when the pane is no longer wanted. A session calls it after its waits, just before it makes the pane. */
  checkWanted?(): void;
}

/** Whether a window shows a session, only lists it, or none is open. */
export type Visibility = "shown" | "listed" | "unseen";

/** What tells other tools in a session that an ovvi follows it, and which panes the person sees. */
export interface Marks {
  setShown(panes: readonly string[]): Promise<void>;
  /** Marks expire unless they are renewed. */
  renew(): Promise<void>;
  clear(): Promise<void>;
}

/** Panes that agents ask from. A session leaves out each optional part that it lacks. */
export interface Session {
  /** Its provider, as messages name it: `herdr`, `tmux` or `desk`. */
  readonly kind: string;
  readonly machine: Machine;
  readonly name: string;
  /** Identifies its server in the presence file, where a session with no socket is the desk. */
  readonly socket?: string;
  /** As last read. It is the same object for as long as nothing in it changes. */
  readonly spaces: readonly Space[];
  /** Where the cards that its panes open live: in the session itself, or on the desk. */
  readonly cardHolder: CardHolder;
  /** As last read, which costs nothing. */
  knownPane(id: string): Pane | undefined;
  /** As it is now. A pane that was moved answers to its old id, with its new one. */
  readPane(id: string): Promise<Pane | undefined>;
  /** Takes no focus. A failure leaves no pane or tab behind. */
  add(pane: NewPane, placement: Placement): Promise<Pane>;
  close(pane: string): Promise<void>;

  /** Its panes are never resized for a window, which must fit itself to them. */
  readonly keepsSize?: boolean;
  readonly controls?: Controls;
  readonly marks?: Marks;
  /** Brings `spaces` up to date with what others have changed. Its own methods do that themselves. */
  refresh?(): Promise<void>;
  /** How a sender in that pane is named to the person. */
  describePane?(pane: Pane): string;
  /** Whether the person's own client shows that pane, and they have used it in the last few seconds. */
  isAttended?(pane: string): Promise<boolean>;
  setVisibility?(visibility: Visibility): void;
  /** Gives the tab's splits the ratios that `change` names. Layout writes queue, so it sees what it changes. */
  resize?(tab: string, change: (layout: Layout) => RatioChange[]): Promise<void>;
  terminal?(
    request: TerminalRequest,
    signal: AbortSignal,
    input?: AsyncIterable<TerminalInput>,
  ): AsyncIterable<TerminalFrame>;
  /** Shows the session's own notification, and gives whether anybody could see it. */
  toast?(title: string, body: string): Promise<boolean>;
  /** Only for the person's own click: an agent never moves the focus. */
  focus?(pane: string): Promise<void>;
}

/** A session whose panes can be cards. A card is a pane whose label says what it shows. */
export interface CardHolder extends Session {
  relabel(pane: string, label: string): Promise<void>;
  /** Its cards from the oldest on, if it has no room for another. */
  oldestIfFull?(): Pane[] | undefined;
}

export function panesOf({ spaces }: Pick<Session, "spaces">): Pane[] {
  return spaces.flatMap((space) => space.tabs.flatMap((tab) => tab.panes));
}
