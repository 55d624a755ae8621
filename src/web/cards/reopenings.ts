import { useRef } from "preact/hooks";
import type { PaneView } from "../../server/api/world.ts";

/** How often the card has been opened again since it was drawn. A listener that restarts forgets, which does not count. */
export function useReopenings({ opening }: PaneView): number {
  const seen = useRef({ id: opening?.id, count: 0 });
  if (opening && opening.id !== seen.current.id) seen.current = { id: opening.id, count: seen.current.count + 1 };
  return seen.current.count;
}
