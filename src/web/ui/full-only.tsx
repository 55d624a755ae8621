import type { ComponentChildren } from "preact";
import { usePage } from "../state/page.ts";

/** Leaves its controls out on a device that can only answer. The listener would refuse them. */
export function FullOnly({ children }: { children: ComponentChildren }): ComponentChildren {
  return usePage().world.isFull.value ? children : null;
}
