/** How long a button must have been in view before a click on it counts as meant for it. */
export const STEADY_MS = 500;

/** How far apart the two halves of a double tap can land, in pixels. */
const TAP_SPREAD = 24;

function buttonAt({ target }: Event): Element | null {
  return target instanceof Element ? target.closest("[data-steady] button") : null;
}

/**
 * Within `[data-steady]`, drops a click that was meant for something else: the second half of a double click or tap,
 * wherever it falls, or one on a button that has just slid under a resting pointer.
 */
export function dropStrayClicks(): void {
  let clicked: Element | null = null;
  let hovered: { button: Element | null; since: number; aimed: boolean } | undefined;
  let position = "";
  let touch: { event: PointerEvent; button: Element | null; stray: boolean } | undefined;

  /** Detects a double tap, because Safari does not count taps in `detail` as it counts clicks. */
  function trackTouch(event: PointerEvent): void {
    const [last, button] = [touch?.event, buttonAt(event)];
    const again =
      last !== undefined &&
      event.timeStamp - last.timeStamp < STEADY_MS &&
      Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < TAP_SPREAD;
    touch = event.pointerType === "touch" ? { event, button, stray: again && button !== touch?.button } : undefined;
  }

  function track(event: PointerEvent): void {
    if (event.pointerType !== "mouse") return;
    const button = buttonAt(event);
    const now = `${event.clientX} ${event.clientY}`;
    if (button !== hovered?.button) hovered = { button, since: event.timeStamp, aimed: now !== position };
    position = now;
  }

  function check(event: MouseEvent): void {
    const button = buttonAt(event);
    // A key makes a click with no count, and goes only to the button that has the focus.
    if (event.detail === 0) return;
    const slidIn = hovered?.button === button && !hovered.aimed && event.timeStamp - hovered.since < STEADY_MS;
    const doubled = event.detail > 1 && button !== clicked;
    if ((button && (slidIn || touch?.stray)) || doubled) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.type === "click") clicked = button;
  }

  for (const type of ["pointerover", "pointermove", "pointerdown"] as const) addEventListener(type, track, true);
  addEventListener("pointerdown", trackTouch, true);
  for (const type of ["mousedown", "click"] as const) addEventListener(type, check, true);
}
