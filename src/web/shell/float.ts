import type { CSSProperties } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useBrowserState, useRouter, useScreen } from "../state/parts.ts";
import { type Box, firstBox, LEAST_HEIGHT, LEAST_WIDTH } from "./float-box.ts";

const NUDGE = 24;
/** A folded float lies over the end of the bar's title, where it covers no button. */
const FOLDED = { top: 0, right: "var(--bar-end)", width: "min(260px, 100vw - var(--bar-start) - var(--bar-end))" };
const WAITING = ".home-row[data-waits], .screen > .agent-foot";
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

type BoxChange = "move" | "resize";

interface FloatBox {
  style: CSSProperties;
  dragging(change: BoxChange): (event: PointerEvent) => void;
  nudging(change: BoxChange): (event: KeyboardEvent) => void;
}

/** A float's place in one window. */
export interface FloatPlace {
  /** The float's position in the stack, where 0 is the back. */
  depth: number;
  /** The float's starting step in the cascade. No two floats have the same step, so none hides another. */
  step: number;
}

/** Assigns each float its place. `keys` lists the floats from back to front. */
export function useFloatPlaces(keys: string[]): Map<string, FloatPlace> {
  const places = useRef(new Map<string, FloatPlace>());
  const before = places.current;
  const taken = new Set(keys.map((key) => before.get(key)?.step));
  function freeStep(): number {
    let step = 0;
    while (taken.has(step)) step++;
    taken.add(step);
    return step;
  }
  places.current = new Map(keys.map((key, depth) => [key, { depth, step: before.get(key)?.step ?? freeStep() }]));
  return places.current;
}

function changedBox(box: Box, change: BoxChange, across: number, down: number): Box {
  if (change === "move") return { ...box, x: box.x + across, y: box.y + down };
  return {
    ...box,
    width: Math.max(box.width + across, LEAST_WIDTH),
    height: Math.max(box.height + down, LEAST_HEIGHT),
  };
}

/**
 * Keeps a float's position and size in this window. The float can never be lost past an edge. If there is no room
 * beside what waits for the person, it opens folded to its header.
 */
export function useFloatBox(place: FloatPlace | undefined, key: string): FloatBox {
  const screen = useScreen();
  const at = useRouter().at.value;
  const isUpright = useBrowserState().upright.value;
  const isFolded = screen.folded.value.has(key);
  const [found, setFound] = useState<Box>();
  const [moved, setBox] = useState<Box>();
  const view = { width: innerWidth, height: innerHeight };
  const box = moved ?? found ?? (firstBox(place?.step ?? 0, view, []) as Box);
  // Until the person has moved it, a float also makes way on each screen that they go to.
  useLayoutEffect(() => {
    if (!place) setBox(undefined);
    if (!place || moved) return undefined;
    const waiting = [...document.querySelectorAll(WAITING)].map((element) => element.getBoundingClientRect());
    const first = firstBox(place.step, view, waiting);
    setFound(first);
    screen.setFolded(key, !first);
    return () => screen.setFolded(key, false);
  }, [place === undefined, at, isUpright]);
  const [width, height] = [`min(${box.width}px, 100vw)`, `min(${box.height}px, 100vh)`];
  const open = {
    left: `clamp(0px, ${box.x}px, 100vw - ${width})`,
    top: `clamp(0px, ${box.y}px, 100vh - ${height})`,
    width,
    height,
  };
  const measured = (event: Event): Box =>
    (event.currentTarget as Element).closest(".pane")?.getBoundingClientRect().toJSON();

  return {
    style: { ...(isFolded ? FOLDED : open), zIndex: 10 + (place?.depth ?? 0) },
    dragging: (change) => (press) => {
      if (
        isFolded ||
        press.button !== 0 ||
        (change === "move" && (press.target as Element).closest("button:not(.handle)"))
      )
        return;
      const handle = press.currentTarget as HTMLElement;
      const start = measured(press);
      const over = new AbortController();
      const move = (event: PointerEvent): void =>
        setBox(changedBox(start, change, event.clientX - press.clientX, event.clientY - press.clientY));
      handle.setPointerCapture(press.pointerId);
      handle.addEventListener("pointermove", move, { signal: over.signal });
      handle.addEventListener("lostpointercapture", () => over.abort(), { once: true });
    },
    nudging: (change) => (event) => {
      const [across, down] = ARROWS[event.key] ?? [];
      if (isFolded || across === undefined || down === undefined) return;
      event.preventDefault();
      setBox(changedBox(measured(event), change, across * NUDGE, down * NUDGE));
    },
  };
}
