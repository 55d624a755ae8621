import { Changes } from "../async/changes.ts";
import type { NotificationText } from "../desktop/push.ts";
import { type PaneRef, samePane } from "../session/ref.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { Windows } from "../view/windows.ts";
import { fairShare } from "./fair-share.ts";

const MAX_NOTICES = 50;

export interface Notice extends NotificationText {
  id: number;
  /** The pane that the Show button leads to. */
  at: PaneRef;
  /** An offer only points to its pane, so it ends once the person sees the pane. */
  offer: boolean;
  /** Identifies the sender, because several can ask from one pane, as all callers on the desk do. */
  key: string;
  agentId?: string;
  /** The id of the notice's inbox entry. */
  entry?: number;
}

/** The notices from agents. Every window shows the same ones. */
export class Notices {
  readonly changes = new Changes();
  private notices: readonly Notice[] = [];
  private lastId = 0;

  constructor(windows: Windows, sessionIndex: SessionIndex, signal: AbortSignal) {
    const isOver = ({ at, offer }: Notice): boolean =>
      offer && (sessionIndex.hasClosed(at) || windows.showing(at).length > 0);
    for (const { changes } of [windows, sessionIndex]) changes.listen(() => this.deleteWhere(isOver), signal);
  }

  /** Returns the notices, oldest first. */
  all(): readonly Notice[] {
    return this.notices;
  }

  /** Adds a notice. It replaces an earlier notice with the same sender, pane and `offer`. */
  add(notice: Omit<Notice, "id">): void {
    const others = this.notices.filter(
      ({ at, offer, key }) => offer !== notice.offer || key !== notice.key || !samePane(at, notice.at),
    );
    this.notices = fairShare(
      [...others, { ...notice, id: ++this.lastId }].reverse(),
      MAX_NOTICES,
      ({ at }) => at.machine,
    ).reverse();
    this.changes.announce();
  }

  deleteWhere(test: (notice: Notice) => boolean): void {
    if (!this.notices.some(test)) return;
    this.notices = this.notices.filter((notice) => !test(notice));
    this.changes.announce();
  }
}
