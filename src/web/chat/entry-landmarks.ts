import type { Landmarks } from "../reading/keeper.ts";

/** The entry at the top of the view, and how far into it the view begins. */
export interface EntryMark {
  id?: string;
  offset: number;
}

export function entryLandmarks(awaitMore: () => boolean): Landmarks<EntryMark> {
  const entriesIn = (view: Element): HTMLElement[] => [...view.querySelectorAll<HTMLElement>(":scope > section > *")];
  return {
    followsEnd: true,
    awaitMore,
    inView(view) {
      const [entries, { scrollTop }] = [entriesIn(view), view];
      const entry = entries.findLast(({ offsetTop }) => offsetTop <= scrollTop) ?? entries[0];
      return entry ? [{ id: entry.dataset.id, offset: scrollTop - entry.offsetTop }] : [];
    },
    drift(view, { id, offset }) {
      const entry = entriesIn(view).find(({ dataset }) => dataset.id === id);
      return entry && entry.offsetTop + offset - view.scrollTop;
    },
  };
}
