import { onAbort } from "../async/abort.ts";
import { Changes } from "../async/changes.ts";
import type { Appearance } from "../desktop/desktop.ts";
import type { NotificationText } from "../desktop/push.ts";
import { type PaneRef, type SessionRef, samePane, sameSession } from "../session/ref.ts";

const DRAWING_MS = 1000;

/** What a window says of itself. */
export interface WindowState {
  visible: boolean;
  /** Whether the person pressed a key or clicked in the window in the last minute. */
  active: boolean;
  appearance: Appearance;
  /** Whether the browser lets the window post notifications. */
  notifies: boolean;
  /** The session of the selected tab. */
  session?: SessionRef;
  /** The selected tab, which is absent while its session has no tabs. */
  tab?: string;
  /** The agent whose screen is open. No pane that is new comes into view there by itself. */
  agent?: string;
  /** The pane that has the keyboard focus, while the page itself has the focus. */
  focused?: PaneRef;
  /** The panes on screen, including floats. */
  panes: PaneRef[];
  /** The panes that have unsaved edits or a failed card, whether on screen or not. */
  problems: { at: PaneRef; dirty: boolean; error?: string }[];
}

/** A one-time event that is sent to a window, as opposed to state. */
export type WindowEvent =
  | { type: "flash"; at: PaneRef }
  /** The person clicked a desktop notification. */
  | { type: "show"; at: PaneRef; agentId?: string };

export interface OpenWindow {
  state: WindowState;
  send(event: WindowEvent): void;
  /** Returns whether the browser posted the notification. */
  postNotification(message: NotificationText, at: PaneRef | undefined, agentId?: string): Promise<boolean>;
}

/** The connected windows, with the most recently used first. */
export class Windows {
  readonly changes = new Changes();
  private open: OpenWindow[] = [];

  get count(): number {
    return this.open.length;
  }

  /** Counts the window as connected until `signal` aborts. */
  enter(window: OpenWindow, signal: AbortSignal): void {
    this.open.push(window);
    onAbort(signal, () => {
      this.open = this.open.filter((other) => other !== window);
      this.changes.announce();
    });
    this.update(window, window.state);
  }

  update(window: OpenWindow, state: WindowState): void {
    window.state = state;
    if (state.visible && state.active) this.open.sort((a, b) => Number(b === window) - Number(a === window));
    this.changes.announce();
  }

  visible(): OpenWindow[] {
    return this.open.filter(({ state }) => state.visible);
  }

  /** Returns the visible windows that show something of the session. */
  on(session: SessionRef): OpenWindow[] {
    return this.visible().filter(({ state }) =>
      [state.session ?? [], state.panes].flat().some((ref) => sameSession(ref, session)),
    );
  }

  showing(at: PaneRef): OpenWindow[] {
    return this.visible().filter(({ state }) => state.panes.some((ref) => samePane(ref, at)));
  }

  /**
   * Whether a pane that is new in `tab`, or floats, is in view once the windows have had a moment to draw it.
   * `beside` is the pane, of another session, with which that tab is drawn.
   */
  async comesIntoView(at: PaneRef, tab: string | undefined, beside?: PaneRef): Promise<boolean> {
    const deadline = AbortSignal.timeout(DRAWING_MS);
    const showsItsTab = (state: WindowState): boolean =>
      (beside !== undefined && state.panes.some((ref) => samePane(ref, beside))) ||
      (state.session !== undefined && sameSession(state.session, at) && (state.tab ?? tab) === tab);
    const due = ({ state }: OpenWindow): boolean => tab === undefined || (!state.agent && showsItsTab(state));
    while (this.showing(at).length === 0 && this.visible().some(due) && !deadline.aborted)
      await this.changes.next(deadline);
    return this.showing(at).length > 0;
  }

  shown(session: SessionRef): string[] {
    const panes = this.visible().flatMap(({ state }) => state.panes.filter((ref) => sameSession(ref, session)));
    return [...new Set(panes.map(({ pane }) => pane))].sort();
  }

  /** Whether the person is at a window. */
  inUse(): boolean {
    return this.visible().some(({ state }) => state.active);
  }

  typingIn(at: PaneRef): boolean {
    return this.visible().some(({ state }) => state.active && state.focused && samePane(state.focused, at));
  }

  appearance(): Appearance | undefined {
    return (this.visible()[0] ?? this.open[0])?.state.appearance;
  }

  problem(at: PaneRef): { dirty: boolean; error?: string } {
    const told = this.open.flatMap(({ state }) => state.problems.filter((problem) => samePane(problem.at, at)));
    return { dirty: told.some(({ dirty }) => dirty), error: told.find(({ error }) => error)?.error };
  }

  show(at: PaneRef, agentId?: string): void {
    this.open[0]?.send({ type: "show", at, agentId });
  }

  /** Posts one browser notification, however many windows there are. */
  async postNotification(message: NotificationText, at: PaneRef | undefined, agentId?: string): Promise<boolean> {
    return (await this.open.find(({ state }) => state.notifies)?.postNotification(message, at, agentId)) ?? false;
  }
}
