import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { FileDiff } from "../../diff/file.ts";
import { counterpart, type DiffLayout, describeLine, type LineDescription } from "../../diff/lines.ts";
import type { Landmarks } from "../../reading/keeper.ts";
import { storedPlace, usePlace } from "../../reading/stored-place.ts";
import { driftOf, positionIn, type ScrollPosition } from "./scroll-position.ts";
import type { ShownDiff } from "./shown-diff.ts";

/** A scroll position that can still be found after the diff's files have been replaced. */
interface DiffMark {
  path: string;
  key: string;
  line?: LineDescription;
  offset: number;
}

/** Finds a mark in the current files. If the mark's file is gone, returns the start of the next file. */
function positionOf({ path, key, line, offset }: DiffMark, files: readonly FileDiff[]): ScrollPosition | undefined {
  const file = files.find((file) => file.path === path) ?? files.find((file) => file.path > path);
  if (file?.path !== path) return file && { file, offset: 0 };
  return { file, line: line && (file.key === key ? file.lines[line.index] : counterpart(line, file.lines)), offset };
}

function diffLandmarks(shown: { current: ShownDiff }): Landmarks<DiffMark> {
  return {
    browserAnchors: true,
    awaitMore: () => Boolean(shown.current.partial),
    inView(view) {
      const position = positionIn(view, shown.current.files);
      if (!position) return [];
      const { file, line, offset } = position;
      return [{ path: file.path, key: file.key, line: line && describeLine(line, file.lines), offset }];
    },
    drift(view, mark) {
      const position = positionOf(mark, shown.current.files);
      return position && driftOf(position, view, shown.current.files);
    },
  };
}

/** Keeps the reading place when the files or the layout change. Returns the position whose line must be drawn. */
export function useReadingPlace(
  name: string,
  scroller: RefObject<HTMLElement | null>,
  change: ShownDiff,
  layout: DiffLayout,
): ScrollPosition | undefined {
  const shown = useRef(change);
  shown.current = change;
  const keeper = usePlace(name, scroller, { landmarks: diffLandmarks(shown) });
  const place = useMemo(() => storedPlace<DiffMark>(name), [change.files, layout]);
  // Rows are reused for other lines, so the browser's scroll anchoring may have held the wrong line in place.
  useLayoutEffect(() => keeper.current?.goTo(place), [change.files, layout]);
  return useMemo(() => place?.landmarks[0] && positionOf(place.landmarks[0], change.files), [place]);
}
