import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Colours } from "./colours.ts";
import type { DiffRow, Line } from "./lines.ts";
import { type Additions, drawRow } from "./rows.tsx";
import type { ViewportObserver } from "./viewport-observer.ts";

/** Rows are drawn a block at a time. A long file has thousands of blocks, so they are made a group at a time. */
const [BLOCK_ROWS, GROUP_ROWS] = [20, 1000];

interface RowsProps {
  rows: DiffRow[];
  viewport: ViewportObserver;
  pinned?: Line;
  additions?: Additions;
  colours(): Colours;
}

/** Draws the rows that are near the viewport, and leaves room for the rest. */
export function Blocks(props: RowsProps): ComponentChildren {
  const groups = useMemo(() => slices(props.rows, GROUP_ROWS), [props.rows]);
  return groups.map((rows, n) => <Group key={n} {...props} rows={rows} first={n === 0} />);
}

function slices(rows: DiffRow[], size: number): DiffRow[][] {
  return Array.from({ length: Math.ceil(rows.length / size) }, (_, n) => rows.slice(n * size, (n + 1) * size));
}

function hasKeptLine({ rows, pinned, additions }: RowsProps): boolean {
  return rows.some((row) => row.some((line) => line && (line === pinned || additions?.isKept(line))));
}

/** A group keeps its blocks once it has made them, since they know their heights. */
function Group({ first, ...props }: RowsProps & { first: boolean }): ComponentChildren {
  const { rows, viewport } = props;
  const standIn = useRef<HTMLDivElement>(null);
  const [reached, setReached] = useState(first);
  const made = useRef(false);
  made.current ||= reached || hasKeptLine(props);
  const blocks = useMemo(() => slices(rows, BLOCK_ROWS), [rows]);
  useLayoutEffect(() => {
    if (!standIn.current) return;
    return viewport.watch(standIn.current, ({ isIntersecting }) => isIntersecting && setReached(true));
  }, [viewport, made.current]);

  if (made.current) return blocks.map((block, n) => <Block key={n} {...props} rows={block} />);
  return <div ref={standIn} class="undrawn" style={{ "--height": `calc(${rows.length} * var(--row))` }} />;
}

function Block(props: RowsProps): VNode {
  const { rows, viewport, additions } = props;
  const element = useRef<HTMLDivElement>(null);
  const [near, setNear] = useState(false);
  /** Lines wrap, so the average height of a row is known only once the block has been drawn. */
  const rowHeight = useRef("var(--row)");
  const drawn = near || hasKeptLine(props);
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
