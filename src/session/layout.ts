export type Direction = "right" | "down";

export type Layout =
  | { type: "pane"; pane_id: string }
  | { type: "split"; direction: Direction; ratio: number; first: Layout; second: Layout };

/** herdr keeps every ratio in this range. */
const [SMALLEST_RATIO, LARGEST_RATIO] = [0.1, 0.9];
/** It also rounds them, to 32 bits. */
const SAME_RATIO = 1e-4;

/** The changes that give equal shares to each run of panes side by side or stacked. In a path, false is the first child. */
export function balancedRatios(layout: Layout, path: boolean[] = []): { path: boolean[]; ratio: number }[] {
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
