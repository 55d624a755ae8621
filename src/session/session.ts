import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import type { Controls } from "./controls.ts";
import type { CopyOffer } from "./copy-offer.ts";
import type { Direction, Layout, RatioChange, Rect } from "./layout.ts";
import type { At } from "./ref-schemas.ts";
import type { TerminalFrame, TerminalHistory, TerminalInput, TerminalRequest } from "./terminal.ts";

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
  /** The height of the pane's terminal. */
  rows?: number;
  /** The id of the pane's terminal, which stays the same when the pane moves. */
  terminal?: string;
  /** The conversation's id or file, as an agent reported it. It can be left over from an earlier agent. */
  conversation?: { agent: string; value: string };
  /** The pane is a card that only an agent's screen shows. */
  unlisted?: true;
}

export interface Tab {
  id: string;
  label: string;
  /** Whether the multiplexer's own focus is here. */
  focused: boolean;
  /** For a tab on the desk, the pane in another session whose cards the tab holds. */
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
  /** The program to run, in a session whose panes run programs. The default is the user's shell. */
  argv?: readonly string[];
}

export interface Placement {
  /** The pane that the new pane goes beside, or whose tab the new tab follows. */
  near: string;
  way: Direction | "tab";
  cwd: string;
  /** Tells askers apart on the desk, where each has a tab for its cards. */
  owner: string;
  /** The pane that an asker on the desk runs in, beside which a window draws that tab. */
  beside?: At;
  /** On the desk, makes a card that only an agent's screen shows. It has a tab to itself, and takes up no room. */
  unlisted?: boolean;
  /** Throws when the pane is no longer wanted. A session calls it after its waits, just before it makes the pane. */
  checkWanted?(): void;
}

/** Whether a window shows a session, only lists it, or none is open. */
export type Visibility = "shown" | "listed" | "unseen";

/** The marks that tell other tools in a session that an ovvi follows it, and which panes the person sees. */
export interface Marks {
  setShown(panes: readonly string[]): Promise<void>;
  /** Marks expire unless they are renewed. */
  renew(): Promise<void>;
  clear(): Promise<void>;
}

/** Panes that agents ask from. A session leaves out each optional part that it lacks. */
export interface Session {
  /** The session's provider, as messages name it: `herdr`, `tmux` or `desk`. */
  readonly kind: string;
  readonly machine: Machine;
  readonly name: string;
  /** The socket that identifies the server in the presence file, where a session with no socket is the desk. */
  readonly socket?: string;
  /** The spaces as last read. The array is the same object for as long as nothing in it changes. */
  readonly spaces: readonly Space[];
  /** The session that holds the cards opened from this session's panes: this session itself, or the desk. */
  readonly cardHolder: CardHolder;
  /** Returns the pane as last read, without any I/O. */
  knownPane(id: string): Pane | undefined;
  /** Reads the pane afresh. A moved pane is still found by its old id, and is returned with its new id. */
  readPane(id: string): Promise<Pane | undefined>;
  /** Adds a pane without moving the focus. A failure leaves no pane or tab behind. */
  add(pane: NewPane, placement: Placement): Promise<Pane>;
  close(pane: string): Promise<void>;

  /** Whether panes are never resized for a window, which must then fit itself to them. */
  readonly keepsSize?: boolean;
  readonly controls?: Controls;
  readonly marks?: Marks;
  /** Brings `spaces` up to date with outside changes. The session's own methods refresh it themselves. */
  refresh?(): Promise<void>;
  /** Returns the name under which the person sees a sender in that pane. */
  describePane?(pane: Pane): string;
  /** Whether the person's own client shows that pane, and they have used it in the last few seconds. */
  isAttended?(pane: string): Promise<boolean>;
  setVisibility?(visibility: Visibility): void;
  /** Applies the ratios that `change` returns to a tab. Layout writes queue, so `change` sees the current layout. */
  resize?(tab: string, change: (layout: Layout) => RatioChange[]): Promise<void>;
  terminal?(
    request: TerminalRequest,
    signal: AbortSignal,
    input?: AsyncIterable<TerminalInput>,
  ): AsyncIterable<TerminalFrame>;
  /** Reads about that many of a terminal's latest rows, or all that there are, and changes nothing in the pane. */
  history?(pane: string, rows: number): Promise<TerminalHistory>;
  /** Listens for what the pane's program copies. `ended` aborts with `signal`, or when the pane can no longer be heard. */
  copies?(pane: string, signal: AbortSignal): { offer: CopyOffer; ended: AbortSignal };
  /** Shows the session's own notification, and returns whether anybody could see it. */
  toast?(title: string, body: string): Promise<boolean>;
  /** Moves the multiplexer's focus. Call it only for the person's own click, because an agent never moves the focus. */
  focus?(pane: string): Promise<void>;
}

/** A session whose panes can be cards. A card is a pane whose label says what it shows. */
export interface CardHolder extends Session {
  relabel(pane: string, label: string): Promise<void>;
  /** Returns the cards, oldest first, if there is no room for another card. */
  oldestIfFull?(): Pane[] | undefined;
}

export function controlsOf(session: Session): Controls {
  if (session.controls) return session.controls;
  throw new OvviError("failed", "agents need herdr or tmux: the desk has no terminals");
}

export function panesOf({ spaces }: Pick<Session, "spaces">): Pane[] {
  return spaces.flatMap((space) => space.tabs.flatMap((tab) => tab.panes));
}
