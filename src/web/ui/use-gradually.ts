import { useEffect, useRef, useState } from "preact/hooks";

const STEP = 12;

/**
 * Returns how many entries of a list to draw. That is only the `first` at first, which should fill the screen, and some
 * more after each frame. Once the list has been whole, every entry is drawn at once.
 */
export function useGradually(length: number, first: number): number {
  const [steps, setSteps] = useState(0);
  const count = useRef(0);
  count.current = Math.max(count.current, first + steps * STEP);
  if (count.current >= length) count.current = Number.POSITIVE_INFINITY;
  useEffect(() => void (count.current < length && setSteps(steps + 1)), [steps]);
  return count.current;
}
