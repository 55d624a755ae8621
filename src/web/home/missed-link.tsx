import { batch } from "@preact/signals";
import type { VNode } from "preact";
import { useHome, useWorld } from "../state/parts.ts";
import { IconButton } from "../ui/button.tsx";
import "./missed-link.css";

/** The most pending items that the listener sends. */
const ITEMS_SHOWN = 50;

export function MissedLink(): VNode {
  const home = useHome();
  const world = useWorld();
  const dismiss = (): void =>
    batch(() => {
      home.linked.value = undefined;
      home.linkMissed.value = false;
      home.linkFault.value = undefined;
    });
  const [pending, fault] = [world.pending.value, home.linkFault.value];
  const ended =
    pending.length < ITEMS_SHOWN
      ? "The request that you opened has ended. It was answered or withdrawn, or its time ran out."
      : `The request that you opened has ended, or waits behind these ${ITEMS_SHOWN}.`;
  // A page that has just woken may have asked for the card of a review that had already ended.
  const isOpen = pending.some(({ id }) => id === home.linked.value);
  return (
    <div class="missed-link" role="status">
      {fault && isOpen ? `The review cannot be shown: ${fault}` : ended}
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}
