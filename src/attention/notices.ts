import { Changes } from "../async/changes.ts";
import type { NotificationText } from "../desktop/push.ts";
import { type PaneRef, samePane } from "../session/ref.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { Windows } from "../view/windows.ts";
import { fairShare } from "./fair-share.ts";

const MAX_NOTICES = 50;

export interface Notice extends NotificationText {
  id: number;
  /** Where Show leads. */
  at: PaneRef;
  /** It says only that the pane is there to be seen, so seeing the pane ends it. */
  offer: boolean;
  /** Tells its sender from others that ask from the same pane, as all do on the desk. */
  key: string;
  /** The id of its inbox entry. */
  entry?: number;
}

/** What agents offer. It stands in a corner of every window until the person looks or dismisses it. */
export class Notices {
  readonly changes = new Changes();
  private notices: readonly Notice[] = [];
  private lastId = 0;

  constructor(windows: Windows, sessionIndex: SessionIndex, signal: AbortSignal) {
    const isOver = ({ at, offer }: Notice): boolean =>
      offer && (sessionIndex.hasClosed(at) || windows.showing(at).length > 0);
    for (const { changes } of [windows, sessionIndex]) changes.listen(() => this.deleteWhere(isOver), signal);
  }

  /** The newest last. */
  all(): readonly Notice[] {
    return this.notices;
  }

  /** Takes the place of an earlier one of its sort for the same pane, from the same sender. */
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
