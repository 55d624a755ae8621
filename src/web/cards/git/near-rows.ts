import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const SPARE_ROWS = 10;

interface NearRows {
  /** The indices of the rows that are in the viewport or near it. */
  near: number[];
  /** How many rows the viewport holds, which is none while it is hidden. */
  page: number;
  /** Scrolls as little as it takes to show a row. */
  reveal(index: number): void;
}

/** Follows a scroller whose only child is as tall as `count` equal rows. The style sheet decides their height. */
export function useNearRows(scroller: RefObject<HTMLElement | null>, count: number): NearRows {
  const [top, setTop] = useState(0);
  const [page, setPage] = useState(0);
  const rowHeight = (): number => (scroller.current?.firstElementChild?.clientHeight ?? 0) / count;

  function measure(): void {
    const [element, height] = [scroller.current, rowHeight()];
    setTop(element && height ? Math.floor(element.scrollTop / height) : 0);
    setPage(element && height ? Math.ceil(element.clientHeight / height) : 0);
  }
  function reveal(index: number): void {
    const [element, height] = [scroller.current, rowHeight()];
    if (!element || !height) return;
    const start = index * height;
    element.scrollTop = Math.min(start, Math.max(element.scrollTop, start + height - element.clientHeight));
    measure();
  }
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const resizes = new ResizeObserver(measure);
    resizes.observe(element);
    element.addEventListener("scroll", measure);
    measure();
    return () => {
      resizes.disconnect();
      element.removeEventListener("scroll", measure);
    };
  }, [count]);

  const [first, end] = [Math.max(0, top - SPARE_ROWS), Math.min(count, top + page + SPARE_ROWS)];
  return { near: Array.from({ length: Math.max(0, end - first) }, (_, n) => first + n), page, reveal };
}
