import type { VNode } from "preact";

/** Explains that a page opened through `window.origin` cannot use a localhost address, and which window can. */
export function OnlyAtListener(): VNode {
  return (
    <p>
      On this device, localhost is the device itself. Use the window that <code>ovvi window</code> opens on the
      listener's computer.
    </p>
  );
}
