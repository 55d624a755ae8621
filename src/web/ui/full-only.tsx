import type { ComponentChildren } from "preact";
import { useWorld } from "../state/parts.ts";

/** Leaves its controls out on a device that can only answer. The listener would refuse them. */
export function FullOnly({ children }: { children: ComponentChildren }): ComponentChildren {
  return useWorld().isFull.value ? children : null;
}
