import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { STEADY_MS } from "./steady-clicks.ts";

const LOOK_MS = 100;
/** Finding what covers an element takes a millisecond or more, so an element in sight gets that at every fourth look. */
const LOOKS_PER_TEST = 4;
/** A font that arrives late moves things by a pixel or two, which puts no other button under a finger. */
const SLACK_PX = 4;

/** Where an element's buttons end, which is at its bottom edge unless it has a `.decision`, and whether the person can see the element. */
interface Position {
  x: number;
  bottom: number;
  inSight: boolean;
}

/** Tracks whether an element has been uncovered and in one place for a moment. `checkSteady` checks again at once. */
export function useSteady(element: RefObject<HTMLElement | null>): { steady: boolean; checkSteady(): boolean } {
  const seen = useRef<Position & { since: number }>(undefined);
  const [steady, setSteady] = useState(false);
  function look(wasUncovered: boolean): boolean {
    const now = positionOf(element.current as HTMLElement, wasUncovered);
    if (!seen.current || hasMoved(seen.current, now)) seen.current = { ...now, since: performance.now() };
    const still = performance.now() - seen.current.since >= STEADY_MS;
    setSteady(still);
    return still;
  }
  // This polls, because no event fires when an element moves or is uncovered.
  useLayoutEffect(() => {
    let looks = 0;
    look(false);
    const timer = setInterval(() => look(++looks % LOOKS_PER_TEST !== 0 && seen.current?.inSight === true), LOOK_MS);
    return () => clearInterval(timer);
  }, []);
  return { steady, checkSteady: () => look(false) };
}

function positionOf(element: HTMLElement, wasUncovered: boolean): Position {
  const { x, y, width, height, bottom } = element.getBoundingClientRect();
  const isOnTop = (): boolean => element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  const buttons = element.querySelector(".decision")?.getBoundingClientRect().bottom ?? bottom;
  return {
    x,
    bottom: buttons,
    inSight: !document.hidden && y < innerHeight && bottom > 0 && (wasUncovered || isOnTop()),
  };
}

function hasMoved(from: Position, to: Position): boolean {
  return from.inSight !== to.inSight || Math.hypot(from.x - to.x, from.bottom - to.bottom) > SLACK_PX;
}
