import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { FileDiff } from "../../diff/file.ts";
import type { DiffLayout } from "../../diff/lines.ts";
import { carried, positionIn, type ScrollPosition, scrollTo } from "./scroll-position.ts";
import type { ShownDiff } from "./shown-diff.ts";

/** A position, in terms that outlast the page. */
interface Stored {
  path: string;
  before?: number;
  after?: number;
  kind?: string;
  offset: number;
}

function store(key: string, position: ScrollPosition | undefined): void {
  const { before, after, kind } = position?.line ?? {};
  const stored: Stored | undefined = position && {
    path: position.file.path,
    before,
    after,
    kind,
    offset: position.offset,
  };
  sessionStorage.setItem(key, JSON.stringify(stored ?? null));
}

function restore(key: string, files: readonly FileDiff[]): ScrollPosition | undefined {
  const stored: Stored | null = JSON.parse(sessionStorage.getItem(key) ?? "null");
  const file = files.find(({ path }) => path === stored?.path);
  if (!stored || !file) return undefined;
  const { before = Number.POSITIVE_INFINITY, after = 0, kind, offset } = stored;
  const from = file.lines.filter((line) => line.before >= before);
  return { file, line: from.find((line) => line.after >= after && line.kind === kind) ?? from[0], offset };
}

/**
 * Holds the line at the top of `scroller` there through new files, a new layout or width, and a reload. Gives the
 * position whose line has to be drawn for that.
 */
export function useReadingPlace(
  key: string,
  scroller: RefObject<HTMLElement | null>,
  { files, partial }: ShownDiff,
  layout: DiffLayout,
): ScrollPosition | undefined {
  const drawn = useRef(files);
  const latest = useRef<ScrollPosition | undefined>(undefined);
  /** The stored place may be in a file that has yet to arrive. */
  const restoring = useRef(true);
  // Measured while rendering, since the page then still shows the earlier files.
  const position = useMemo(() => {
    if (!scroller.current || (restoring.current && scroller.current.scrollTop === 0)) return restore(key, files);
    const earlier = scroller.current.clientWidth > 0 ? positionIn(scroller.current, drawn.current) : latest.current;
    return earlier && carried(earlier, drawn.current, files);
  }, [files, layout]);
  useLayoutEffect(() => {
    [drawn.current, latest.current] = [files, position];
    restoring.current &&= Boolean(partial);
    if (position && scroller.current) scrollTo(position, scroller.current, files);
  }, [files, layout]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    let width = element.clientWidth;
    const resizes = new ResizeObserver(() => {
      if (latest.current && element.clientWidth !== width) scrollTo(latest.current, element, drawn.current);
      width = element.clientWidth;
    });
    resizes.observe(element);
    element.addEventListener("scroll", () => {
      // Lines that wrap anew scroll it too.
      if (element.clientWidth !== width || width === 0) return;
      latest.current = positionIn(element, drawn.current);
      store(key, latest.current);
    });
    return () => resizes.disconnect();
  }, []);
  return position;
}
