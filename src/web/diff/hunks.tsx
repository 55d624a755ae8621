import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Colours, type Highlighter, highlighterFor } from "./colours.ts";
import { type DiffLayout, type DiffRow, diffRows, type Line } from "./lines.ts";
import { type Additions, drawRow } from "./rows.tsx";
import type { ViewportObserver } from "./viewport-observer.ts";
import "./hunks.css";

const BLOCK_ROWS = 40;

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
  const blocks = useMemo(() => {
    const rows = diffRows(lines, layout);
    return Array.from({ length: Math.ceil(rows.length / BLOCK_ROWS) }, (_, n) =>
      rows.slice(n * BLOCK_ROWS, (n + 1) * BLOCK_ROWS),
    );
  }, [lines, layout]);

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
      {blocks.map((rows, n) => (
        <Block key={n} rows={rows} colours={wanted} viewport={viewport} pinned={pinned} additions={additions} />
      ))}
    </div>
  );
}

function Block(
  props: Pick<HunksProps, "viewport" | "pinned" | "additions"> & { rows: DiffRow[]; colours(): Colours },
): VNode {
  const { rows, viewport, pinned, additions } = props;
  const element = useRef<HTMLDivElement>(null);
  const [near, setNear] = useState(false);
  /** Lines wrap, so the average height of a row is known only once the block has been drawn. */
  const rowHeight = useRef("var(--row)");
  const isKept = (line?: Line): boolean => line !== undefined && (line === pinned || additions?.isKept(line) === true);
  const drawn = near || rows.some((row) => row.some(isKept));
  const colours = drawn ? props.colours() : undefined;
  const content = useMemo(
    () => colours && rows.map((row) => [drawRow(row, colours, additions), additions?.below(row)]),
    [rows, colours, additions],
  );

  useLayoutEffect(() => {
    if (!element.current) return;
    return viewport.watch(element.current, ({ isIntersecting, boundingClientRect: { height }, target }) => {
      if (height > 0 && target.childElementCount > 0) rowHeight.current = `${height / rows.length}px`;
      setNear(isIntersecting);
    });
  }, [viewport, rows.length]);

  return (
    <div
      ref={element}
      class={drawn ? undefined : "undrawn"}
      style={{ "--height": drawn ? "auto" : `calc(${rows.length} * ${rowHeight.current})` }}
    >
      {content}
    </div>
  );
}
