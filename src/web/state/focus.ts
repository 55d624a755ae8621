/** How long a pane that has just been shown has to draw the part that takes the keys. */
const DRAWING_MS = 3000;

/** Gives a pane the focus: its frame at once, and with `inside` its `[data-main-focus]` part when that is there. */
export function focusPane(key: string, inside: boolean): void {
  const end = performance.now() + DRAWING_MS;
  let frame: HTMLElement | null = null;
  function attempt(): void {
    // The person has moved on.
    if (frame && document.activeElement !== frame) return;
    frame = document.querySelector<HTMLElement>(`[data-pane-key="${CSS.escape(key)}"]:not([hidden])`);
    const main = inside ? frame?.querySelector<HTMLElement>("[data-main-focus]") : frame;
    (main ?? frame)?.focus({ preventScroll: true });
    if (!main && performance.now() < end) requestAnimationFrame(attempt);
  }
  requestAnimationFrame(attempt);
}

/** A browser drops the focus to the page when its holder is removed. This gives it to the region that was last in use. */
export function keepFocus(): void {
  let holder: HTMLElement | undefined;
  let regions: HTMLElement[] = [];
  const isLost = (): boolean => document.activeElement === document.body;

  addEventListener("focusin", ({ target }) => {
    holder = target as HTMLElement;
    const region = holder.closest<HTMLElement>("[data-region]");
    if (region) regions = [region, ...regions.filter((other) => other !== region && other.isConnected)];
  });
  // To a region's frame and not into it, so that a key that was meant for what has gone reaches no terminal.
  new MutationObserver(() => {
    if (!holder || holder.isConnected || !isLost()) return;
    const candidates = [...regions, ...document.querySelectorAll<HTMLElement>("[data-pane-key]")];
    candidates
      .find((region) => region.matches("[data-region]") && region.checkVisibility())
      ?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
