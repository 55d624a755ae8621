import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { keepPlace, type PlaceKeeper, type PlaceKeeping, type ReadingPlace } from "./keeper.ts";

const PREFIX = "ovvi.place.";

/** A place's name identifies its pane and what the pane shows. The place survives the view, Back and a reload. */
export function storedPlace<Mark>(name: string): ReadingPlace<Mark> | undefined {
  return JSON.parse(sessionStorage.getItem(PREFIX + name) ?? "null") ?? undefined;
}

export function storePlace(name: string, place?: ReadingPlace): void {
  if (place?.top || place?.left || place?.landmarks?.length)
    sessionStorage.setItem(PREFIX + name, JSON.stringify(place));
  else sessionStorage.removeItem(PREFIX + name);
}

export function keepStoredPlace<Mark>(name: string, keeping: Omit<PlaceKeeping<Mark>, "place">): PlaceKeeper<Mark> {
  function noted(place: ReadingPlace<Mark> | undefined): void {
    storePlace(name, place);
    keeping.noted?.(place);
  }
  return keepPlace({ ...keeping, place: storedPlace(name), noted });
}

/** The options are read once for each name. */
export function usePlace<Mark>(
  name: string,
  root: RefObject<Element | null>,
  options: Omit<PlaceKeeping<Mark>, "root" | "place">,
): RefObject<PlaceKeeper<Mark> | undefined> {
  const keeper = useRef<PlaceKeeper<Mark>>(undefined);
  useLayoutEffect(() => {
    keeper.current = keepStoredPlace(name, { root: root.current as Element, ...options });
    return keeper.current.stop;
  }, [name]);
  return keeper;
}
