import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { guardKeyboard } from "./keyboard.ts";

/** No top navigation, and no dialogs, which take the keyboard. The origin that it keeps is never the window's. */
const SANDBOX =
  "allow-scripts allow-same-origin allow-forms allow-downloads allow-popups allow-popups-to-escape-sandbox";

/**
 * Somebody else's page. A script there can call `focus()`, and from outside that looks the same as a click. So the frame
 * counts as invited only from when the pointer moves onto it, or Tab is pressed, until the person acts elsewhere.
 */
export function Frame({ source, title }: { source: string; title: string }): VNode {
  const frame = useRef<HTMLIFrameElement>(null);
  const [invited, setInvited] = useState(false);
  const invite = (): void => setInvited(true);

  useLayoutEffect(() => {
    const over = new AbortController();
    const options: AddEventListenerOptions = { capture: true, signal: over.signal };
    addEventListener("keydown", ({ key }: KeyboardEvent) => setInvited(key === "Tab"), options);
    addEventListener("pointermove", ({ target }) => setInvited(target === frame.current?.parentNode), options);
    guardKeyboard(over.signal);
    return () => over.abort();
  }, []);

  return (
    <div class="framed" onPointerDown={invite} onWheel={invite}>
      <iframe
        ref={frame}
        src={source}
        title={title}
        sandbox={SANDBOX}
        referrerpolicy="no-referrer"
        data-invited={String(invited)}
      />
    </div>
  );
}
