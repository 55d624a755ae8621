import { useEffect, useLayoutEffect, useRef } from "preact/hooks";

/**
 * While a link is down, its terminals are inert or its panes hidden, and the browser drops the focus. This gives the focus back when
 * they return, unless the person has gone elsewhere. It returns the key of the pane that has the focus or is owed it.
 */
export function useHeldFocus(): string | undefined {
  const held = useRef<HTMLElement>(undefined);
  const active = document.activeElement;
  if (active instanceof HTMLElement && active !== document.body) {
    held.current = active.closest(".pane") ? active : undefined;
  }
  useLayoutEffect(() => {
    if (document.activeElement === document.body) held.current?.focus({ preventScroll: true });
  });
  useEffect(() => {
    function forget(): void {
      held.current = undefined;
    }
    addEventListener("pointerdown", forget, true);
    return () => removeEventListener("pointerdown", forget, true);
  }, []);
  return held.current?.closest<HTMLElement>(".pane")?.dataset.paneKey;
}
