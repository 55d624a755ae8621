import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const LOOK_MS = 100;
/** The space to keep clear around a cursor, in pixels. It is mostly the line that is being typed. */
const CLEAR = { x: 240, y: 20 };
/** The top edge of the items in a top corner, which leaves the bar and a pane's buttons uncovered. */
const TOP = 80;
const BUTTONS = ".review-bar > button, .key-row, .agent-foot :is(button, textarea), .floats header button";
const PLACES = ["bottom right", "top right", "bottom left", "top left"] as const;
type CornerName = (typeof PLACES)[number];

/** Picks a corner that covers no terminal's cursor and none of `BUTTONS`. It stays until it must move or is empty. */
export function useCornerPlace(corner: RefObject<HTMLElement | null>, filled: boolean): CornerName {
  const [place, setPlace] = useState<CornerName>(PLACES[0]);
  useLayoutEffect(() => {
    if (!filled) return setPlace(PLACES[0]);
    function look(): void {
      if (!corner.current || corner.current.matches(":has(textarea:focus)")) return;
      const cost = costs(corner.current.getBoundingClientRect());
      setPlace(PLACES.reduce((best, other) => (cost(other) < cost(best) ? other : best), place));
    }
    look();
    // This polls, because no event fires when a cursor moves on the page.
    const timer = setInterval(look, LOOK_MS);
    return () => clearInterval(timer);
  });
  return place;
}

/** Covering a cursor is worse than being near one, and the terminal that has the keyboard counts most. */
function costs({ width, height }: DOMRect): (place: CornerName) => number {
  const cursors = [...document.querySelectorAll(".pane:not([hidden]) .xterm")].flatMap((terminal) => {
    // xterm keeps its text box at the cursor, even while a program hides the cursor.
    const cursor = terminal.querySelector(".xterm-cursor") ?? terminal.querySelector("textarea");
    return cursor ? { box: cursor.getBoundingClientRect(), weight: terminal.matches(":focus-within") ? 10 : 1 } : [];
  });
  const buttons = [...document.querySelectorAll(BUTTONS)].map((button) => button.getBoundingClientRect());
  return (place) => {
    const [x, y] = [
      place.endsWith("left") ? 0 : innerWidth - width,
      place.startsWith("top") ? TOP : innerHeight - height,
    ];
    const within = ({ left, right, top, bottom }: DOMRect, dx: number, dy: number): number =>
      Number(right + dx > x && left - dx < x + width && bottom + dy > y && top - dy < y + height);
    return cursors.reduce(
      (sum, { box, weight }) => sum + weight * (100 * within(box, 0, 0) + within(box, CLEAR.x, CLEAR.y)),
      50 * buttons.filter((box) => within(box, 0, 0)).length,
    );
  };
}
