import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { guardKeyboard } from "./keyboard.ts";
import "./frame.css";

/** The sandbox forbids top navigation, and dialogs, which take the focus. The page's origin is never the window's. */
const SANDBOX =
  "allow-scripts allow-same-origin allow-forms allow-downloads allow-popups allow-popups-to-escape-sandbox";

export function PageFrame({ source, title }: { source: string; title: string }): VNode {
  return (
    <KeyboardGuard>
      {/* A frame that is given a new address adds an entry to the window's history. */}
      <iframe key={source} src={source} title={title} sandbox={SANDBOX} referrerpolicy="no-referrer" />
    </KeyboardGuard>
  );
}

/**
 * Holds somebody else's page. A script there can call `focus()`, and from outside that looks the same as a click. So the
 * frame counts as invited only from when the pointer moves onto it, or Tab is pressed, until the person acts elsewhere.
 */
export function KeyboardGuard({ children }: { children: ComponentChildren }): VNode {
  const box = useRef<HTMLDivElement>(null);
  const [invited, setInvited] = useState(false);

  useLayoutEffect(() => {
    const over = new AbortController();
    const options: AddEventListenerOptions = { capture: true, passive: true, signal: over.signal };
    const point = ({ target }: Event): void => setInvited(target instanceof Node && !!box.current?.contains(target));
    for (const event of ["pointermove", "pointerdown", "wheel"]) addEventListener(event, point, options);
    addEventListener("keydown", ({ key }: KeyboardEvent) => setInvited(key === "Tab"), options);
    guardKeyboard(over.signal);
    return () => over.abort();
  }, []);

  return (
    <div ref={box} class="guarded" data-invited={String(invited)}>
      {children}
    </div>
  );
}
