import type { HTMLAttributes } from "preact";
import { useRef, useState } from "preact/hooks";
import { numberOn, type Side } from "../context.ts";
import type { Line } from "../lines.ts";
import { covers, type VersionSpan } from "./places.ts";

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/** A range of lines that is being chosen. `to` is the end that moves. */
interface ChosenLines {
  side: Side;
  from: number;
  to: number;
}

function placeFor({ side, from, to }: ChosenLines): VersionSpan {
  return { side, line: Math.min(from, to), endLine: Math.max(from, to) };
}

/** Returns the line that holds an element. Without `side`, it prefers the new version if that has the line. */
function lineAt(element: EventTarget | null | undefined, side?: Side): ChosenLines | undefined {
  const row = element instanceof Element ? element.closest<HTMLElement>(".line") : null;
  const on = side ?? (row?.dataset.new ? "new" : "old");
  const number = Number(row?.dataset[on]);
  return number ? { side: on, from: number, to: number } : undefined;
}

/** Returns the range from the far end of `open` to the line that holds an element. */
function extendedTo(element: Element, open: VersionSpan | undefined): ChosenLines | undefined {
  const end = open && lineAt(element, open.side);
  return end && { ...end, from: end.to < open.line ? open.endLine : open.line };
}

interface Choosing {
  chosen?: VersionSpan;
  /** The line that the keys have reached, which has to be drawn. */
  reached?: Line;
  handlers: Omit<HTMLAttributes<HTMLFieldSetElement>, "role">;
}

/**
 * Lets the person choose lines by their numbers, or with the arrow keys and Enter. `open` is the range of the new
 * comment that is being written, which Shift or a second tap extends.
 */
export function useChoosing(
  lines: readonly Line[],
  open: VersionSpan | undefined,
  choose: (place: VersionSpan, extending: boolean) => void,
): Choosing {
  const [choice, setChoice] = useState<ChosenLines>();
  const [reached, setReached] = useState<Line>();
  const latestChoose = useRef(choose);
  latestChoose.current = choose;

  const touched = useRef(false);

  /** A number is too small for a finger, so a tap anywhere on the line chooses it. */
  function onClick({ target }: MouseEvent): void {
    if (!touched.current || !(target instanceof Element) || !target.closest(".code")) return;
    if (getSelection()?.isCollapsed === false) return;
    const extended = extendedTo(target, open);
    const tapped = extended ?? lineAt(target);
    if (tapped) choose(placeFor(tapped), extended !== undefined);
  }

  /** A tap that makes the range longer leaves the keyboard in the comment's box. */
  function onMouseDown(event: MouseEvent): void {
    if (touched.current && open && event.target instanceof Element && event.target.closest(".code"))
      event.preventDefault();
  }

  function onPointerDown(event: PointerEvent): void {
    const { target, button, shiftKey, pointerType } = event;
    touched.current = pointerType === "touch";
    if (button !== 0 || !(target instanceof Element) || !target.matches(".number")) return;
    const end = shiftKey || touched.current ? extendedTo(target, open) : undefined;
    const start = end ?? lineAt(target);
    if (!start) return;
    // This suppresses the mouse events that would follow, which would select text and take the focus.
    event.preventDefault();
    let dragged = start;
    const drag = new AbortController();
    const on = (type: "pointermove" | "pointerup" | "pointercancel", listener: (event: PointerEvent) => void): void =>
      addEventListener(type, listener, { signal: drag.signal });
    const stop = (): void => {
      drag.abort();
      setChoice(undefined);
    };
    setChoice(start);
    const file = target.closest(".hunks");
    on("pointermove", ({ target }) => {
      const to = target instanceof Element && file?.contains(target) ? lineAt(target, start.side)?.to : undefined;
      if (to === undefined || to === dragged.to) return;
      dragged = { ...start, to };
      setChoice(dragged);
    });
    on("pointercancel", stop);
    on("pointerup", () => {
      stop();
      latestChoose.current(placeFor(dragged), end !== undefined);
    });
  }

  function move(step: number, extending: boolean, file: HTMLElement): void {
    const inView = (row: Element): boolean => {
      const { x, y, height } = row.getBoundingClientRect();
      return row.contains(document.elementFromPoint(x + 1, y + height / 2));
    };
    const now = choice ?? lineAt([...file.querySelectorAll(".line:not(.absent)")].find(inView));
    if (!now) return;
    const at = lines.findIndex((line) => covers(placeFor({ ...now, from: now.to }), line));
    const ahead = !choice ? lines.slice(at) : step > 0 ? lines.slice(at + 1) : lines.slice(0, at).reverse();
    const next = ahead.find((line) => (extending ? numberOn(line, now.side) : line.kind !== "gap"));
    if (!next) return;
    const side = extending ? now.side : next.kind === "removed" ? "old" : "new";
    const to = numberOn(next, side) ?? now.to;
    setChoice({ side, from: extending ? now.from : to, to });
    setReached(next);
    requestAnimationFrame(() => file.querySelector(`[data-${side}="${to}"]`)?.scrollIntoView({ block: "nearest" }));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { target, key, shiftKey } = event;
    if (target !== event.currentTarget || !(target instanceof HTMLElement)) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = STEPS[key];
    if (step) move(step, shiftKey, target);
    else if (key === "Enter" && choice) choose(placeFor(choice), false);
    else if (key === "Escape" && choice) setChoice(undefined);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const onBlur = (): void => reached && setChoice(undefined);
  return {
    chosen: choice && placeFor(choice),
    reached,
    handlers: { onPointerDown, onMouseDown, onClick, onKeyDown, onBlur },
  };
}
