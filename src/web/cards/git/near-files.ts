import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { FileDiff } from "../../diff/file.ts";
import { firstInView, sectionsIn } from "./scroll-position.ts";

const MARGIN = 1000;

/** Returns the paths of the files that have ever been near the viewport, since any may hold a half-written comment. */
export function useNearFiles(scroller: RefObject<HTMLElement | null>, files: readonly FileDiff[]): ReadonlySet<string> {
  const [paths, setPaths] = useState<ReadonlySet<string>>(new Set());
  const look = useRef(() => {});
  look.current = () => {
    const element = scroller.current;
    if (!element?.clientHeight) return;
    const sections = sectionsIn(element);
    const [first, last] = [-MARGIN, element.clientHeight + MARGIN].map((top) => firstInView(sections, element, top));
    const fresh = files.slice(first, (last ?? 0) + 1).filter(({ path }) => !paths.has(path));
    if (fresh.length > 0) setPaths(new Set([...paths, ...fresh.map(({ path }) => path)]));
  };
  useLayoutEffect(() => look.current());
  useLayoutEffect(() => {
    if (!scroller.current) return;
    const resizes = new ResizeObserver(() => look.current());
    resizes.observe(scroller.current);
    scroller.current.addEventListener("scroll", () => look.current());
    return () => resizes.disconnect();
  }, []);
  return paths;
}
