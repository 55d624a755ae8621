import type { Landmarks } from "../reading/keeper.ts";
import type { Stretch } from "./runs.ts";

/** A row near the top of the view, and how far into it the view begins. */
export interface EntryMark {
  id?: string;
  offset: number;
  /** The mark is for the line of the run that the entry is in, which stands in for the entry when that is folded away. */
  ofRun?: boolean;
}

export function entryLandmarks(stretches: () => readonly Stretch[], awaitMore: () => boolean): Landmarks<EntryMark> {
  const rowsIn = (view: Element): HTMLElement[] => [...view.querySelectorAll<HTMLElement>(":scope > section > *")];
  const isHeading = (row?: HTMLElement): boolean => row?.dataset.kind === "run";

  function headingOf(rows: readonly HTMLElement[], id?: string): HTMLElement | undefined {
    const first = stretches().find(({ entries }) => entries.some((entry) => entry.id === id))?.entries[0]?.id;
    return rows.find((row) => isHeading(row) && row.dataset.id === first);
  }

  return {
    followsEnd: true,
    awaitMore,
    inView(view) {
      const [rows, { scrollTop }] = [rowsIn(view), view];
      const at = Math.max(
        0,
        rows.findLastIndex(({ offsetTop }) => offsetTop <= scrollTop),
      );
      const top = rows[at];
      if (!top) return [];
      // An older page can add to a run between its line and the calls that are being read, so a call is the better mark.
      const entry = isHeading(top) ? rows[at + 1]?.hasAttribute("data-in-run") && rows[at + 1] : top;
      const offset = isHeading(top) ? scrollTop - top.offsetTop : 0;
      const ofRun = { id: top.dataset.id, offset, ofRun: true };
      return entry ? [{ id: entry.dataset.id, offset: scrollTop - entry.offsetTop }, ofRun] : [ofRun];
    },
    drift(view, { id, offset, ofRun }) {
      const rows = rowsIn(view);
      const row = ofRun ? headingOf(rows, id) : rows.find((row) => row.dataset.id === id && !isHeading(row));
      return row && row.offsetTop + offset - view.scrollTop;
    },
  };
}
