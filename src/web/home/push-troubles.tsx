import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { troubleWords } from "../../protocol/push-words.ts";
import { useLink, useToasts, useWorld } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { Sentence } from "../ui/sentence.tsx";
import "./push-troubles.css";

function sentence(clause: string): VNode {
  return (
    <>
      <Sentence text={clause.charAt(0).toUpperCase() + clause.slice(1)} />{" "}
    </>
  );
}

export function PushTroubles(): VNode {
  const { pushTroubles, isFull } = useWorld();
  return (
    <>
      {pushTroubles.value.map((trouble, at) => {
        const { failing, title, why, fix } = troubleWords(trouble);
        const canTest = failing && isFull.value && !trouble.listener;
        // A device that can only answer has no inbox.
        const hasFix = isFull.value || trouble.cause !== "news_held";
        return (
          <div key={at} class={failing ? "outage push-trouble" : "out-of-sight"} role={failing ? "alert" : "status"}>
            <p>
              <strong>{sentence(title)}</strong>
              {sentence(why)}
              {hasFix && sentence(fix)}
            </p>
            {canTest && <TestButton />}
          </div>
        );
      })}
    </>
  );
}

/** Nothing is pushed while the person is at a window, so only a test can show that the fault is mended. */
function TestButton(): VNode {
  const link = useLink();
  const { attempt } = useToasts();
  const [sending, setSending] = useState(false);
  function send(): void {
    setSending(true);
    attempt(link.call("pushes.test", {}).finally(() => setSending(false)));
  }
  return (
    <Button disabled={sending} onClick={send}>
      Send a test push
    </Button>
  );
}
