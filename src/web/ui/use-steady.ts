import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { STEADY_MS } from "./steady-clicks.ts";

const LOOK_MS = 100;

/** Whether an element has been uncovered and in one place for a moment. `look` tells that as of now. */
export function useSteady(element: RefObject<HTMLElement | null>): { steady: boolean; look(): boolean } {
  const seen = useRef({ place: "", since: 0 });
  const [steady, setSteady] = useState(false);
  function look(): boolean {
    const place = bottomEdge(element.current as HTMLElement);
    if (place !== seen.current.place) seen.current = { place, since: performance.now() };
    const still = performance.now() - seen.current.since >= STEADY_MS;
    setSteady(still);
    return still;
  }
  // No event tells that an element has moved or been uncovered.
  useLayoutEffect(() => {
    look();
    const timer = setInterval(look, LOOK_MS);
    return () => clearInterval(timer);
  }, []);
  return { steady, look };
}

/** By its bottom edge, which is where its buttons are. */
function bottomEdge(element: HTMLElement): string {
  const { x, y, width, height, bottom } = element.getBoundingClientRect();
  const onTop = element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  return [x, bottom, onTop, document.hidden].join();
}
