/** How long a button must have been in view before a click on it counts as meant for it. */
export const STEADY_MS = 500;

function buttonAt({ target }: Event): Element | null {
  return target instanceof Element ? target.closest("[data-steady] button") : null;
}

/**
 * Within `[data-steady]`, drops a click that was meant for something else: the second half of a double click, wherever it
 * falls, or one on a button that has just slid under a resting pointer.
 */
export function dropStrayClicks(): void {
  let clicked: Element | null = null;
  let hovered: { button: Element | null; since: number; aimed: boolean } | undefined;
  let position = "";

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
    if ((button && slidIn) || doubled) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.type === "click") clicked = button;
  }

  for (const type of ["pointerover", "pointermove", "pointerdown"] as const) addEventListener(type, track, true);
  for (const type of ["mousedown", "click"] as const) addEventListener(type, check, true);
}
