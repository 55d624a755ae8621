import * as v from "valibot";
import type { Rect } from "../layout.ts";

/** A part of a window, in cells, under the names that tmux gives them. `I` is a pane's id, and `c` holds a split's parts. */
interface Area {
  x: number;
  y: number;
  w: number;
  h: number;
  I?: string;
  c?: Area[];
}

const Area: v.GenericSchema<unknown, Area> = v.object({
  x: v.number(),
  y: v.number(),
  w: v.number(),
  h: v.number(),
  I: v.optional(v.string()),
  c: v.optional(v.array(v.lazy(() => Area))),
});
const JsonLayout = v.pipe(v.string(), v.parseJson(), v.object({ L: Area }));

/**
 * Each pane's share of its window, with the border after it. The panes' own positions would not do: they overlap while
 * one is zoomed, and they leave out scrollbars and status lines.
 */
export function paneRects(layout: string): Map<string, Rect> {
  const areas = areasOf(layout);
  const [across, down] = [(areas[0]?.w ?? 0) + 1, (areas[0]?.h ?? 0) + 1];
  const rects = new Map<string, Rect>();
  for (const { x, y, w, h, I: pane } of areas) {
    const [[left, width], [top, height]] = [windowFractions(x, w + 1, across), windowFractions(y, h + 1, down)];
    if (pane) rects.set(pane, { x: left, y: top, width, height });
  }
  return rects;
}

/** Lists the areas, whole window first. A layout is JSON from tmux 3.8, and earlier like `80x24,0,0{40x24,0,0,1,…}`. */
function areasOf(layout: string): Area[] {
  const json = v.safeParse(JsonLayout, layout);
  if (json.success) return withParts(json.output.L);
  return Array.from(layout.matchAll(/(\d+)x(\d+),(-?\d+),(-?\d+)(?:,(\d+))?/g), ([, w, h, x, y, pane]) => ({
    x: Number(x),
    y: Number(y),
    w: Number(w),
    h: Number(h),
    I: pane && `%${pane}`,
  }));
}

function withParts(area: Area): Area[] {
  return [area, ...(area.c ?? []).flatMap(withParts)];
}

/** Turns a span of cells into fractions of the window. A floating pane that hangs over the edge is moved inside. */
function windowFractions(start: number, length: number, whole: number): [start: number, length: number] {
  const fitted = Math.min(length, whole);
  return [Math.min(Math.max(start, 0), whole - fitted) / whole, fitted / whole];
}
