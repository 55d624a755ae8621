import { useRef } from "preact/hooks";
import type { PaneView } from "../../server/api/space-view.ts";

/** Counts how often the card was reopened since it mounted. A listener's restart clears `opening`, and is ignored. */
export function useReopenings({ opening }: PaneView): number {
  const seen = useRef({ id: opening?.id, count: 0 });
  if (opening && opening.id !== seen.current.id) seen.current = { id: opening.id, count: seen.current.count + 1 };
  return seen.current.count;
}
