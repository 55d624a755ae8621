import type { RefObject } from "preact";
import { useCallback, useLayoutEffect, useRef } from "preact/hooks";
import { keepPlace, type Landmarks, type PlaceKeeping, type ReadingPlace } from "./keeper.ts";

const PREFIX = "ovvi.place.";

/** A place's name tells the card, the file and the view of it. It outlasts Back and a reload. */
export function storedPlace(name: string): ReadingPlace | undefined {
  return JSON.parse(sessionStorage.getItem(PREFIX + name) ?? "null") ?? undefined;
}

export function storePlace(name: string, place?: ReadingPlace): void {
  if (place?.top || place?.left) sessionStorage.setItem(PREFIX + name, JSON.stringify(place));
  else sessionStorage.removeItem(PREFIX + name);
}

export function keepStoredPlace(name: string, keeping: Omit<PlaceKeeping, "place" | "moved">): () => void {
  return keepPlace({ ...keeping, place: storedPlace(name), moved: (place) => storePlace(name, place) });
}

/** For the element that is given the ref, or else the one inside it, that has the class `scroller`. */
export function usePlace<Root extends HTMLElement>(name: string, landmarks?: () => Landmarks): RefObject<Root | null> {
  const ref = useRef<Root>(null);
  useLayoutEffect(() => {
    const root = ref.current as Root;
    const over = new AbortController();
    const scroller = (): Element | null => (root.matches(".scroller") ? root : root.querySelector(".scroller"));
    keepStoredPlace(name, { root, scroller, landmarks: landmarks?.(), signal: over.signal });
    return () => over.abort();
  }, [name]);
  return ref;
}

/** True only once for each `cause`, even across a reload. */
export function isNewCause(name: string, cause: string): boolean {
  if (sessionStorage.getItem(PREFIX + name) === cause) return false;
  sessionStorage.setItem(PREFIX + name, cause);
  return true;
}

export type RowRef = (row: HTMLElement | null) => void;

/** Brings a row into view once for each `cause`, so that a reload leaves the reading place alone. */
export function useReveal(name: string, cause: string | undefined, block: ScrollLogicalPosition): RowRef {
  return useCallback(
    (row) => {
      if (!row || !cause || !isNewCause(name, cause)) return;
      requestAnimationFrame(() => row.scrollIntoView({ block }));
    },
    [name, cause],
  );
}
