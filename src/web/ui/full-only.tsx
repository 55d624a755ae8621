import type { ComponentChildren } from "preact";
import { useWorld } from "../state/parts.ts";

/** Hides its children on a device that can only answer, because the listener would refuse what they do. */
export function FullOnly({ children }: { children: ComponentChildren }): ComponentChildren {
  return useWorld().isFull.value ? children : null;
}
