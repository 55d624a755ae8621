import { onAbort } from "../../../async/abort.ts";

/** The guard polls, because no event fires when the focus moves from one frame to another. */
const LOOK_MS = 100;

/**
 * Gives the keyboard back whenever a frame that is not invited takes it. `inert` does not stop a script's `focus()`, and
 * Chromium 156 knows the policy `focus-without-user-activation` only behind a flag.
 */
export function guardKeyboard(signal: AbortSignal): void {
  let holder = document.activeElement;
  let timer: ReturnType<typeof setTimeout> | undefined;
  function look(): void {
    clearTimeout(timer);
    const active = document.activeElement;
    if (active !== holder && active instanceof HTMLIFrameElement && active.closest('[data-invited="false"]')) {
      const rightful = holder;
      active.blur();
      if (rightful instanceof HTMLElement) rightful.focus({ preventScroll: true });
    }
    holder = document.activeElement;
    if (holder instanceof HTMLIFrameElement) timer = setTimeout(look, LOOK_MS);
  }
  function lookSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(look);
  }
  look();
  for (const event of ["focusin", "click"]) addEventListener(event, look, { signal });
  // During the event, the frame is not yet the active element in every browser.
  addEventListener("blur", lookSoon, { signal });
  onAbort(signal, () => clearTimeout(timer));
}
