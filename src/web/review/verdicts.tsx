import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button } from "../ui/button.tsx";
import { STEADY_MS } from "../ui/steady-clicks.ts";
import type { Send } from "./sending.ts";

interface Props {
  mayRequest: boolean;
  mayApprove: boolean;
  send: Send;
}

export function Verdicts({ mayRequest, mayApprove, send }: Props): VNode {
  return (
    <>
      <Button disabled={!mayRequest} data-key="n" onClick={() => send("changes")}>
        Request changes
      </Button>
      <Button primary disabled={!mayApprove} data-key="y" onClick={() => send("approved")}>
        Approve
      </Button>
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
