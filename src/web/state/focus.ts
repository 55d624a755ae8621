import type { ReadonlySignal } from "@preact/signals";

/** How long a pane that has just been shown has to draw the part that takes the keys. */
const DRAWING_MS = 3000;
const RELOADED_KEY = "ovvi.focus";

/** Focuses a pane's frame at once. With `inside`, it then focuses the pane's `[data-main-focus]` when that appears. */
export function focusPane(key: string, inside: boolean): void {
  const end = performance.now() + DRAWING_MS;
  let frame: HTMLElement | null = null;
  function attempt(): void {
    // The person has moved the focus elsewhere.
    if (frame && document.activeElement !== frame) return;
    frame = document.querySelector<HTMLElement>(`[data-pane-key="${CSS.escape(key)}"]:not([hidden])`);
    const main = inside ? frame?.querySelector<HTMLElement>("[data-main-focus]") : frame;
    (main ?? frame)?.focus({ preventScroll: true });
    if (!main && performance.now() < end) requestAnimationFrame(attempt);
  }
  requestAnimationFrame(attempt);
}

/**
 * After a reload, gives the focus to the frame of the pane that had it. An `outdated` page reloads by itself, perhaps in
 * the middle of a line, and the rest of that line must not reach a terminal.
 */
export function keepFocusOverReloads(ready: ReadonlySignal<boolean>, outdated: ReadonlySignal<boolean>): void {
  const key = sessionStorage.getItem(RELOADED_KEY);
  if (key) ready.subscribe((isReady) => isReady && focusPane(key, false));
  addEventListener("pagehide", () => {
    if (!ready.peek()) return;
    const pane = outdated.peek() ? undefined : document.activeElement?.closest<HTMLElement>("[data-pane-key]");
    sessionStorage.setItem(RELOADED_KEY, pane?.dataset.paneKey ?? "");
  });
}

/** Gives the focus to the tabs of an agent's screen, where no key that was meant for the last screen does anything. */
export function focusAgentScreen(): void {
  requestAnimationFrame(() => document.querySelector<HTMLElement>(".agent-tabs [aria-current]")?.focus());
}

/** When the focused element is removed, a browser drops the focus. This gives it to the region that was last in use. */
export function keepFocus(): void {
  let holder: HTMLElement | undefined;
  let regions: HTMLElement[] = [];
  const isLost = (): boolean => document.activeElement === document.body;

  addEventListener("focusin", ({ target }) => {
    holder = target as HTMLElement;
    const region = holder.closest<HTMLElement>("[data-region]");
    if (region) regions = [region, ...regions.filter((other) => other !== region && other.isConnected)];
  });
  // The focus goes to the region's frame, so that a key meant for the removed element reaches no terminal.
  new MutationObserver(() => {
    if (!holder || holder.isConnected || !isLost()) return;
    const candidates = [...regions, ...document.querySelectorAll<HTMLElement>("[data-pane-key]")];
    candidates
      .find((region) => region.matches("[data-region]") && region.checkVisibility())
      ?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
