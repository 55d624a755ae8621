import { onAbort } from "../async/abort.ts";
import { Changes } from "../async/changes.ts";
import type { Appearance } from "../desktop/desktop.ts";
import type { Message } from "../desktop/push.ts";
import { type PaneRef, type SessionRef, samePane, sameSession } from "../session/ref.ts";

const DRAWING_MS = 1000;

/** What a window says of itself. */
export interface Sight {
  visible: boolean;
  /** The person pressed a key or clicked there in the last minute. */
  active: boolean;
  appearance: Appearance;
  /** The browser lets it post notifications. */
  notifies: boolean;
  /** That of the selected tab. */
  session?: SessionRef;
  /** Absent while that session has none. */
  tab?: string;
  /** Those on screen, floats too. */
  panes: PaneRef[];
  /** Those with unsaved edits, or whose card has failed, on screen or not. */
  troubles: { at: PaneRef; dirty: boolean; error?: string }[];
}

/** A passing event, as against state. */
export type Cue =
  | { cue: "flash"; at: PaneRef }
  /** The person clicked a desktop notification. */
  | { cue: "show"; at: PaneRef };

export interface Viewer {
  sight: Sight;
  cue(cue: Cue): void;
  /** Gives whether the browser posted it. */
  banner(message: Message, at: PaneRef | undefined): Promise<boolean>;
}

/** The connected windows, the one that was last in use first. */
export class Windows {
  readonly changes = new Changes();
  private viewers: Viewer[] = [];

  get count(): number {
    return this.viewers.length;
  }

  /** Until `signal` aborts. */
  enter(viewer: Viewer, signal: AbortSignal): void {
    this.viewers.push(viewer);
    onAbort(signal, () => {
      this.viewers = this.viewers.filter((other) => other !== viewer);
      this.changes.announce();
    });
    this.update(viewer, viewer.sight);
  }

  update(viewer: Viewer, sight: Sight): void {
    viewer.sight = sight;
    if (sight.visible && sight.active) this.viewers.sort((a, b) => Number(b === viewer) - Number(a === viewer));
    this.changes.announce();
  }

  visible(): Viewer[] {
    return this.viewers.filter(({ sight }) => sight.visible);
  }

  /** The visible ones that show something of the session. */
  on(session: SessionRef): Viewer[] {
    return this.visible().filter(({ sight }) =>
      [sight.session ?? [], sight.panes].flat().some((ref) => sameSession(ref, session)),
    );
  }

  showing(at: PaneRef): Viewer[] {
    return this.visible().filter(({ sight }) => sight.panes.some((ref) => samePane(ref, at)));
  }

  /** Whether a pane that is new in `tab`, or floats, is in view once the windows have had a moment to draw it. */
  async comesIntoView(at: PaneRef, tab: string | undefined): Promise<boolean> {
    const deadline = AbortSignal.timeout(DRAWING_MS);
    const due = ({ sight }: Viewer): boolean =>
      tab === undefined ||
      (sight.session !== undefined && sameSession(sight.session, at) && (sight.tab ?? tab) === tab);
    while (this.showing(at).length === 0 && this.visible().some(due) && !deadline.aborted)
      await this.changes.next(deadline);
    return this.showing(at).length > 0;
  }

  shown(session: SessionRef): string[] {
    const panes = this.visible().flatMap(({ sight }) => sight.panes.filter((ref) => sameSession(ref, session)));
    return [...new Set(panes.map(({ pane }) => pane))].sort();
  }

  /** Whether the person is at a window. */
  attended(): boolean {
    return this.visible().some(({ sight }) => sight.active);
  }

  appearance(): Appearance | undefined {
    return (this.visible()[0] ?? this.viewers[0])?.sight.appearance;
  }

  trouble(at: PaneRef): { dirty: boolean; error?: string } {
    const told = this.viewers.flatMap(({ sight }) => sight.troubles.filter((trouble) => samePane(trouble.at, at)));
    return { dirty: told.some(({ dirty }) => dirty), error: told.find(({ error }) => error)?.error };
  }

  show(at: PaneRef): void {
    this.viewers[0]?.cue({ cue: "show", at });
  }

  /** One browser notification, however many windows there are. */
  async banner(message: Message, at: PaneRef | undefined): Promise<boolean> {
    return (await this.viewers.find(({ sight }) => sight.notifies)?.banner(message, at)) ?? false;
  }
}
