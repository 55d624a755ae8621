import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { Blocks } from "./blocks.tsx";
import { Colours, type Highlighter, highlighterFor } from "./colours.ts";
import { type DiffLayout, diffRows, type Line } from "./lines.ts";
import type { Additions } from "./rows.tsx";
import type { ViewportObserver } from "./viewport-observer.ts";
import "./hunks.css";

export interface HunksProps {
  /** The file's path, which decides the language to highlight. */
  path: string;
  lines: readonly Line[];
  layout: DiffLayout;
  /** The observer of the element that scrolls. Only the rows near its viewport are drawn. */
  viewport: ViewportObserver;
  /** A line to draw at once, wherever it is. */
  pinned?: Line;
  additions?: Additions;
}

/** The changed lines of one file. */
export function Hunks({ path, lines, layout, viewport, pinned, additions }: HunksProps): VNode {
  const [highlighter, setHighlighter] = useState<Highlighter>();
  const asked = useRef<string>(undefined);
  const colours = useMemo(() => new Colours(lines, highlighter), [lines, highlighter]);
  const rows = useMemo(() => diffRows(lines, layout), [lines, layout]);

  function wanted(): Colours {
    // Text stays plain if its language cannot be fetched.
    if (asked.current !== path)
      highlighterFor(path).then(
        (found) => setHighlighter(() => found),
        () => {},
      );
    asked.current = path;
    return colours;
  }

  const last = lines.at(-1);
  const digits = Math.max(3, String(Math.max(last?.before ?? 0, last?.after ?? 0)).length);
  return (
    <div class={`hunks ${layout}`} style={{ "--digits": digits }}>
      <Blocks rows={rows} colours={wanted} viewport={viewport} pinned={pinned} additions={additions} />
    </div>
  );
}
