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
    });
  return (
    <div class="missed-link" role="status">
      {world.pending.value.length < ITEMS_SHOWN
        ? "The request that you opened has ended. It was answered or withdrawn, or its time ran out."
        : `The request that you opened has ended, or waits behind these ${ITEMS_SHOWN}.`}
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}
