import type { VNode } from "preact";
import { useWorld } from "../state/parts.ts";

/** Tells the person that the item in which they are typing has ended. */
export function Ended(): VNode {
  const where = useWorld().isFull.value ? "the inbox" : "the inbox, which this device does not show";
  return <p role="alert">This is no longer open. What you have typed is kept in {where}.</p>;
}
