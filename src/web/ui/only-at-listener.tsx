import type { VNode } from "preact";

/** Why a page that came by `window.origin` cannot use an address of localhost, and what can. */
export function OnlyAtListener(): VNode {
  return (
    <p>
      On this device, localhost is the device itself. Use the window that <code>ovvi window</code> opens on the
      listener's computer.
    </p>
  );
}
