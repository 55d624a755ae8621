import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const [STEADY_MS, LOOK_MS] = [500, 100];

/**
 * Agrees to run someone's code, so it must not take a key or a click that was meant for something else. It heeds only a
 * pointer, and only once it has been in the same place for a moment.
 */
export function ConsentButton(props: { label: string; disabled?: boolean; onClick(): void }): VNode {
  const element = useRef<HTMLButtonElement>(null);
  const seen = useRef({ place: "", since: 0 });
  const [steady, setSteady] = useState(false);
  function look(): boolean {
    const place = placeOf(element.current as HTMLElement);
    if (place !== seen.current.place) seen.current = { place, since: performance.now() };
    const still = performance.now() - seen.current.since >= STEADY_MS;
    setSteady(still);
    return still;
  }
  // No event tells that an element has moved or been uncovered.
  useLayoutEffect(() => {
    look();
    const timer = setInterval(look, LOOK_MS);
    return () => clearInterval(timer);
  }, []);

  return (
    <button
      type="button"
      class="button primary"
      title="Takes a click, not a key"
      ref={element}
      disabled={props.disabled}
      aria-disabled={!steady}
      onMouseDown={(event) => event.preventDefault()}
      // `detail` counts the pointer's clicks, and is 0 for a key.
      onClick={(event) => event.detail > 0 && look() && props.onClick()}
    >
      {props.label}
    </button>
  );
}

function placeOf(element: HTMLElement): string {
  const { x, y, width, height } = element.getBoundingClientRect();
  const onTop = document.elementFromPoint(x + width / 2, y + height / 2) === element;
  return [x, y, onTop, document.hidden].join();
}
