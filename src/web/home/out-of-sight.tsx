import type { VNode } from "preact";
import { GAP_WORDS } from "../../protocol/agent-state.ts";
import { HeldItems } from "../shell/other-listeners.tsx";
import { useLink, useWorld } from "../state/parts.ts";
import "./out-of-sight.css";

/** Returns what Home may say when it lists nothing that waits. It is a fact only if the window sees everything. */
export function useCalmWords(): string {
  const { gaps, otherListeners } = useWorld();
  const link = useLink();
  if (link.state.value !== "open" || link.stalled.value) return "This window cannot see what waits";
  if (otherListeners.value.length > 0) return "Something waits on another listener";
  return gaps.value.length > 0 ? "Nothing waits that this window can see" : "Nothing waits for you";
}

/** Says what Home cannot show: the machines that it cannot read, and what only another listener can answer. */
export function OutOfSight(): VNode | null {
  const { gaps, otherListeners } = useWorld();
  if (gaps.value.length + otherListeners.value.length === 0) return null;
  return (
    <div class="out-of-sight" role="status">
      {gaps.value.map(({ machine, gap }, at) => (
        <p key={at}>
          <bdi>{machine}</bdi> {GAP_WORDS[gap]}, so its agents may be missing or out of date.
        </p>
      ))}
      {otherListeners.value.map((other) => (
        <HeldItems key={`${other.id} ${other.origin}`} other={other} />
      ))}
    </div>
  );
}
