import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button } from "../ui/button.tsx";
import { STEADY_MS } from "../ui/steady-clicks.ts";
import { ApproveAnd } from "./approve-and.tsx";
import type { Send } from "./sending.ts";

interface Props {
  mayRequest: boolean;
  mayApprove: boolean;
  offersReplies: boolean;
  send: Send;
}

export function Verdicts({ mayRequest, mayApprove, offersReplies, send }: Props): VNode {
  return (
    <>
      <Button disabled={!mayRequest} data-key="n" onClick={() => send("changes")}>
        Request changes
      </Button>
      <Button primary disabled={!mayApprove} data-key="y" onClick={() => send("approved")}>
        Approve
      </Button>
      {offersReplies && <ApproveAnd disabled={!mayApprove} approve={(reply) => send("approved", { reply })} />}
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
