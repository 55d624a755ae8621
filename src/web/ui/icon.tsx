import type { VNode } from "preact";

/** Strokes on a grid of 16. */
export const ICON_STROKES = {
  agent: "M8 2l1.5 4.5L14 8l-4.5 1.5L8 14l-1.5-4.5L2 8l4.5-1.5z",
  approved: "M8 2l5 1.8V8c0 3-2.2 5-5 6-2.8-1-5-3-5-6V3.8zM6 8l1.5 1.5L10 6.5",
  attach: "M13 7.5l-5 5a3.2 3.2 0 01-4.5-4.5l5.2-5.2a2.1 2.1 0 013 3L6.6 10.9a1 1 0 01-1.5-1.5L9.8 4.8",
  back: "M10 3L5 8l5 5",
  bell: "M4 11V7a4 4 0 018 0v4l1 1.5H3zM6.5 14.5h3",
  check: "M3.5 8.5l3 3 6-7",
  chevron: "M6 4l4 4-4 4",
  close: "M4 4l8 8M12 4l-8 8",
  desk: "M2 6h12M3.5 6v7M12.5 6v7M8.5 6v3.5h4M5 3.5h4",
  dock: "M2.5 3.5h11v9h-11zM8 5.5v4M6 8l2 2 2-2",
  download: "M8 2.5v8M4.8 7.5L8 10.7l3.2-3.2M3 13.5h10",
  file: "M4 2h5l3.5 3.5V14H4zM9 2v3.5h3.5",
  float: "M6 3h7.5v6.5H6zM3.5 6.5h-1v6.5H10v-1",
  home: "M2.5 7.5L8 2.5l5.5 5M4 6.5v7h8v-7",
  keyboard: "M1.5 4h13v8h-13zM4.5 6.8h.01M8 6.8h.01M11.5 6.8h.01M5.5 9.5h5",
  laptop: "M3.5 4h9v6.5h-9zM1.5 12.5h13",
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  phone: "M4.5 1.8h7v12.4h-7zM7.2 12h1.6",
  plugin: "M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5L8 8l5.5-3M8 8v6",
  reload: "M13 8a5 5 0 11-1.6-3.7M12 1.8v3H9",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5L14 14",
  server: "M2.5 3h11v4h-11zM2.5 9h11v4h-11zM5 5h.01M5 11h.01",
  comment: "M2.5 3h11v8H8l-3 2.5V11H2.5z",
  switch: "M2 8h7.5M7 5.5L9.5 8 7 10.5M8.5 3h5v10h-5",
  tab: "M7 3.5H3v9.5h9.5V9M9.5 2.5h4v4M13.5 2.5l-6 6",
  terminal: "M3.5 5l3 3-3 3M8.5 11.5h4",
};
export type IconName = keyof typeof ICON_STROKES;

export function Icon({ name }: { name: IconName }): VNode {
  return <StrokeIcon strokes={ICON_STROKES[name]} />;
}

export function StrokeIcon({ strokes }: { strokes: string }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={strokes} />
    </svg>
  );
}
