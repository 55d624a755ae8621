import { useLayoutEffect, useState } from "preact/hooks";
import { INSERTED } from "../text/source-map.ts";
import { BLOCKS } from "./document-marks.ts";

type Root = { current: HTMLElement | null };

/** Returns the selection if it is in the text of `root`, and not inside a comment. */
export function selectedIn(root: HTMLElement | null): Range | undefined {
  const selection = getSelection();
  const range = selection?.isCollapsed === false ? selection.getRangeAt(0) : undefined;
  if (!range || !root?.contains(range.startContainer)) return undefined;
  const common = range.commonAncestorContainer;
  return (common instanceof Element ? common : common.parentElement)?.closest(INSERTED) ? undefined : range;
}

/** Returns where in `root` the selection ends, or undefined during a drag, so that no button blocks the pointer. */
export function useSelectionEnd(root: Root): { x: number; y: number } | undefined {
  const [end, setEnd] = useState<{ x: number; y: number }>();
  useLayoutEffect(() => {
    const over = new AbortController();
    let dragging = false;
    function look(): void {
      const boxes = dragging ? [] : [...(selectedIn(root.current)?.getClientRects() ?? [])];
      const last = boxes.findLast(({ width }) => width > 0);
      const frame = last && root.current?.getBoundingClientRect();
      setEnd(last && frame && { x: last.right - frame.left, y: last.bottom - frame.top });
    }
    function drag({ type, target }: MouseEvent): void {
      dragging = type === "mousedown" && !(target as Element).closest("button");
      if (type !== "mousedown") look();
    }
    document.addEventListener("selectionchange", look, over);
    for (const type of ["mousedown", "mouseup", "dragend", "contextmenu"] as const)
      document.addEventListener(type, drag, { signal: over.signal, capture: true });
    const resizes = new ResizeObserver(look);
    resizes.observe(root.current as HTMLElement);
    return () => {
      over.abort();
      resizes.disconnect();
    };
  }, []);
  return end;
}

/** Lets the keyboard select: picks the block after or before the last click or selection, or else the first in view. */
export function selectBlock(root: HTMLElement, step: 1 | -1): void {
  const blocks = [...root.querySelectorAll(BLOCKS)].filter(
    (block) => !block.closest(INSERTED) && !block.matches("li:has(> p)") && block.textContent.trim() !== "",
  );
  const start = getSelection()?.anchorNode ?? null;
  const at = blocks.findLastIndex((block) => block.contains(start));
  const top = Math.max(root.parentElement?.getBoundingClientRect().top ?? 0, 0);
  const block = at < 0 ? blocks.find((one) => one.getBoundingClientRect().bottom > top) : blocks[at + step];
  if (!block) return;
  select(block);
  block.scrollIntoView({ block: "nearest" });
}

/** Selects the block that was tapped, unless the tap was on a link, a control or a comment. */
export function selectTapped({ target }: MouseEvent): void {
  if (!(target instanceof Element) || target.closest(`a, button, input, summary, ${INSERTED}`)) return;
  const block = target.closest(BLOCKS);
  if (block && getSelection()?.isCollapsed !== false) select(block);
}

function select(block: Element): void {
  const nodes = [...block.childNodes];
  const inner = nodes.findIndex((node) => node instanceof Element && node.matches(`ul, ol, ${INSERTED}`));
  getSelection()?.setBaseAndExtent(block, 0, block, inner > 0 ? inner : nodes.length);
}
