import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useBrowserState, useWorld } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { STEADY_MS } from "../ui/steady-clicks.ts";
import { ApproveAnd } from "./approve-and.tsx";
import type { Send } from "./sending.ts";

interface Props {
  mayRequest: boolean;
  mayApprove: boolean;
  offersReplies: boolean;
  /** Whether there is a comment or a note. */
  hasSaid: boolean;
  send: Send;
}

export function Verdicts({ mayRequest, mayApprove, offersReplies, hasSaid, send }: Props): VNode {
  const { phone } = useBrowserState();
  const hasReplies = useWorld().quickReplies.value.length > 0 && offersReplies;
  const approveAnd = hasReplies && (
    <ApproveAnd disabled={!mayApprove} approve={(reply) => send("approved", { reply })} />
  );
  // A phone has room for two buttons, and there is nothing to request until the person has said something.
  const swaps = phone.value && hasReplies && !hasSaid;
  return (
    <>
      {swaps ? (
        approveAnd
      ) : (
        <Button disabled={!mayRequest} data-key="n" onClick={() => send("changes")}>
          Request changes
        </Button>
      )}
      <Button primary disabled={!mayApprove} data-key="y" onClick={() => send("approved")}>
        Approve
      </Button>
      {!phone.value && approveAnd}
    </>
  );
}

/** Returns false for a moment after the bar's review changes, so that a click meant for the old review is ignored. */
export function useSettled(item: string | undefined): boolean {
  const [settled, setSettled] = useState(item);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(item), STEADY_MS);
    return () => clearTimeout(timer);
  }, [item]);
  return settled === item;
}
