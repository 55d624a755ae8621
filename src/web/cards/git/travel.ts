import { type Signal, useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { FileDiff } from "../../diff/file.ts";
import type { LineOrHeading } from "./places.ts";
import { driftOf, positionIn, type ScrollPosition } from "./scroll-position.ts";

/** The height in pixels of a file's heading, which covers the top of the viewport. */
const HEADING = 32;
/** A target is held in place while the lines around it are drawn, which changes their heights. */
const SETTLING_FRAMES = 10;

export interface Travel {
  /** The path of the file that the person is at. */
  current: Signal<string | undefined>;
  /** The last place that was asked for, which has to be drawn. */
  target?: LineOrHeading;
  here(): LineOrHeading | undefined;
  /** Brings a heading to the top, or a line to `below` pixels under its heading. */
  go(place: LineOrHeading, below?: number): void;
  /** Updates `current`. Call it when the view scrolls. */
  track(): void;
}

export function useTravel(scroller: RefObject<HTMLElement | null>, files: readonly FileDiff[]): Travel {
  const current = useSignal<string | undefined>(undefined);
  const [target, setTarget] = useState<ScrollPosition>();
  /** The last files cannot scroll to the top, so the person counts as at the target until the view scrolls again. */
  const arrival = useRef<{ place: LineOrHeading; top: number }>(undefined);

  function here(): LineOrHeading | undefined {
    const [element, arrived] = [scroller.current, arrival.current];
    if (arrived && arrived.top === element?.scrollTop && files.includes(arrived.place.file)) return arrived.place;
    return (element && positionIn(element, files, HEADING)) ?? (files[0] && { file: files[0] });
  }
  function track(): void {
    current.value = here()?.file.path;
  }

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!target || !element) return;
    let [frame, framesLeft, height] = [0, SETTLING_FRAMES, 0];
    const hold = (): void => {
      const [moved, grown] = [element.scrollTop - (arrival.current?.top ?? 0), element.scrollHeight - height];
      // The browser moves the view by itself when heights change, but by no more than about as much.
      const scrolledAway = height > 0 && Math.abs(moved) > (grown === 0 ? 0 : Math.abs(grown) + element.clientHeight);
      if (scrolledAway || framesLeft-- === 0) return;
      const drift = driftOf(target, element, files) ?? 0;
      if (Math.abs(drift) >= 1) element.scrollTop += drift;
      [arrival.current, height] = [{ place: target, top: element.scrollTop }, element.scrollHeight];
      track();
      frame = requestAnimationFrame(hold);
    };
    hold();
    return () => cancelAnimationFrame(frame);
  }, [target]);
  useLayoutEffect(track, [files]);

  const go: Travel["go"] = ({ file, line }, below = 0) => setTarget({ file, line, offset: line ? HEADING + below : 0 });
  return { current, target, here, go, track };
}
