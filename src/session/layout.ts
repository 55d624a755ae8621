import * as v from "valibot";

/** A rectangle in fractions of a tab, from 0 to 1. */
export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export type Direction = "right" | "down";

export type Layout =
  | { type: "pane"; pane_id: string }
  | { type: "split"; direction: Direction; ratio: number; first: Layout; second: Layout };

export const Layout: v.GenericSchema<unknown, Layout> = v.variant("type", [
  v.object({ type: v.literal("pane"), pane_id: v.string() }),
  v.object({
    type: v.literal("split"),
    direction: v.picklist(["right", "down"]),
    ratio: v.number(),
    first: v.lazy(() => Layout),
    second: v.lazy(() => Layout),
  }),
]);

/** A new ratio for one split. In the path to it, false is the first child. */
export interface RatioChange {
  path: boolean[];
  ratio: number;
}

/** herdr keeps every ratio in this range. */
const [SMALLEST_RATIO, LARGEST_RATIO] = [0.1, 0.9];
/** herdr rounds ratios to 32 bits, so ratios this close count as equal. */
const SAME_RATIO = 1e-4;

/** The changes that give equal shares to each run of panes side by side or stacked. */
export function balancedRatios(layout: Layout, path: boolean[] = []): RatioChange[] {
  if (layout.type === "pane") return [];
  const share = weight(layout.first, layout.direction) / weight(layout, layout.direction);
  const ratio = Math.min(Math.max(share, SMALLEST_RATIO), LARGEST_RATIO);
  return [
    ...(Math.abs(ratio - layout.ratio) > SAME_RATIO ? [{ path, ratio }] : []),
    ...balancedRatios(layout.first, [...path, false]),
    ...balancedRatios(layout.second, [...path, true]),
  ];
}

function weight(layout: Layout, direction: Direction): number {
  if (layout.type === "pane" || layout.direction !== direction) return 1;
  return weight(layout.first, direction) + weight(layout.second, direction);
}

export const WHOLE: Rect = { x: 0, y: 0, width: 1, height: 1 };

export function rectsOf(layout: Layout, rect = WHOLE): { id: string; rect: Rect }[] {
  if (layout.type === "pane") return [{ id: layout.pane_id, rect }];
  const [start, length] = layout.direction === "right" ? (["x", "width"] as const) : (["y", "height"] as const);
  const share = rect[length] * layout.ratio;
  return [
    ...rectsOf(layout.first, { ...rect, [length]: share }),
    ...rectsOf(layout.second, { ...rect, [start]: rect[start] + share, [length]: rect[length] - share }),
  ];
}

/** Returns the layout with one pane replaced by `change`. If that is undefined, the pane's sibling takes the room. */
export function withPane(layout: Layout, id: string, change: Layout | undefined): Layout | undefined {
  if (layout.type === "pane") return layout.pane_id === id ? change : layout;
  const [first, second] = [withPane(layout.first, id, change), withPane(layout.second, id, change)];
  return first && second ? { ...layout, first, second } : (first ?? second);
}

export function withRatio(layout: Layout, [step, ...path]: boolean[], ratio: number): Layout {
  if (layout.type === "pane") return layout;
  if (step === undefined) return { ...layout, ratio };
  const child = step ? "second" : "first";
  return { ...layout, [child]: withRatio(layout[child], path, ratio) };
}
