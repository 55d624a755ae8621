import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { STEADY_MS } from "./steady-clicks.ts";

const LOOK_MS = 100;

/** Tracks whether an element has been uncovered and in one place for a moment. `checkSteady` checks again at once. */
export function useSteady(element: RefObject<HTMLElement | null>): { steady: boolean; checkSteady(): boolean } {
  const seen = useRef({ place: "", since: 0 });
  const [steady, setSteady] = useState(false);
  function checkSteady(): boolean {
    const place = bottomEdge(element.current as HTMLElement);
    if (place !== seen.current.place) seen.current = { place, since: performance.now() };
    const still = performance.now() - seen.current.since >= STEADY_MS;
    setSteady(still);
    return still;
  }
  // This polls, because no event fires when an element moves or is uncovered.
  useLayoutEffect(() => {
    checkSteady();
    const timer = setInterval(checkSteady, LOOK_MS);
    return () => clearInterval(timer);
  }, []);
  return { steady, checkSteady };
}

/** Returns a string that changes when the element is covered or its bottom edge, where its buttons are, moves. */
function bottomEdge(element: HTMLElement): string {
  const { x, y, width, height, bottom } = element.getBoundingClientRect();
  const onTop = element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  return [x, bottom, onTop, document.hidden].join();
}
