import type { CSSProperties } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";

const [LEAST_WIDTH, LEAST_HEIGHT] = [240, 140];
const NUDGE = 24;
const CASCADE = 28;
const TOP = 84;
/** The cascade has as many steps as the listener allows floats. */
const STEPS = 16;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}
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

function firstBox(step: number): Box {
  const [width, height] = [Math.min(640, innerWidth * 0.92), Math.min(440, innerHeight * 0.5)];
  // A short window gets shorter steps, or its edge would push the last floats onto one spot.
  const offset = step * Math.min(CASCADE, (innerHeight - height - TOP) / STEPS);
  return { x: innerWidth - width - 32 - offset, y: TOP + offset, width, height };
}

function changedBox(box: Box, change: BoxChange, across: number, down: number): Box {
  if (change === "move") return { ...box, x: box.x + across, y: box.y + down };
  return {
    ...box,
    width: Math.max(box.width + across, LEAST_WIDTH),
    height: Math.max(box.height + down, LEAST_HEIGHT),
  };
}

/** Keeps a float's position and size in this window. The float can never be lost past an edge. */
export function useFloatBox(place: FloatPlace | undefined): FloatBox {
  const [moved, setBox] = useState<Box>();
  const first = useMemo(() => firstBox(place?.step ?? 0), [place?.step]);
  const box = moved ?? first;
  if (moved && !place) setBox(undefined);
  const [width, height] = [`min(${box.width}px, 100vw)`, `min(${box.height}px, 100vh)`];
  const measured = (event: Event): Box =>
    (event.currentTarget as Element).closest(".pane")?.getBoundingClientRect().toJSON();

  return {
    style: {
      left: `clamp(0px, ${box.x}px, 100vw - ${width})`,
      top: `clamp(0px, ${box.y}px, 100vh - ${height})`,
      width,
      height,
      zIndex: 10 + (place?.depth ?? 0),
    },
    dragging: (change) => (press) => {
      if (press.button !== 0 || (change === "move" && (press.target as Element).closest("button:not(.handle)"))) return;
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
      if (across === undefined || down === undefined) return;
      event.preventDefault();
      setBox(changedBox(measured(event), change, across * NUDGE, down * NUDGE));
    },
  };
}
