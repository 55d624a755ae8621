import type { VNode } from "preact";
import { GAP_WORDS } from "../../protocol/agent-state.ts";
import { HeldItems } from "../shell/other-listeners.tsx";
import { useHome, useLink, useWorld } from "../state/parts.ts";
import { onDemand } from "../ui/on-demand.tsx";
import "./out-of-sight.css";

const PushTroubles = onDemand<object>(async () => (await import("./push-troubles.tsx")).PushTroubles);

/** Returns what Home may say when it lists nothing that waits. It is a fact only if the window sees everything. */
export function useCalmWords(): string {
  const { gaps, otherListeners } = useWorld();
  const link = useLink();
  if (link.state.value !== "open" || link.stalled.value) return "This window cannot see what waits";
  if (otherListeners.value.length > 0) return "Something waits on another listener";
  return gaps.value.length > 0 ? "Nothing waits that this window can see" : "Nothing waits for you";
}

/** Says what may not be reaching the person, here or by push. */
export function OutOfSight(): VNode {
  return (
    <>
      {useWorld().pushTroubles.value.length > 0 && <PushTroubles />}
      <NotShown />
    </>
  );
}

/** Says what Home cannot show: machines that it cannot read, answers on their way, and what another listener holds. */
function NotShown(): VNode | null {
  const home = useHome();
  const { gaps, kept, otherListeners } = useWorld();
  if (gaps.value.length + kept.value.length + otherListeners.value.length === 0) return null;
  return (
    <div class="out-of-sight" role="status">
      {gaps.value.map(({ machine, gap }, at) => (
        <p key={at}>
          <bdi>{machine}</bdi> {GAP_WORDS[gap]}, so its agents may be missing or out of date.
        </p>
      ))}
      {kept.value.map((item) => (
        <p key={item.id}>
          Your answer to <bdi>{home.senderOf(item)}</bdi> has not arrived yet. It is sent once that machine can take it.
        </p>
      ))}
      {otherListeners.value.map((other) => (
        <HeldItems key={`${other.id} ${other.origin}`} other={other} />
      ))}
    </div>
  );
}
