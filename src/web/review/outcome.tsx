import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Round } from "../../comments/comment.ts";
import { useToasts, useWorld } from "../state/parts.ts";
import { Button, IconButton } from "../ui/button.tsx";

const DISMISSED_KEY = "ovvi.review.dismissed";

/** What became of the review that was sent last. */
export function RoundOutcome({ round }: { round: Round }): VNode | null {
  const { attempt, toast } = useToasts();
  const key = `${DISMISSED_KEY} ${round.time}`;
  const [dismissed, setDismissed] = useState(sessionStorage.getItem(key) !== null);
  const isKept = useWorld().kept.value.some(({ source }) => source === round.delivery.to);
  if (dismissed) return null;

  function dismiss(): void {
    sessionStorage.setItem(key, "");
    setDismissed(true);
  }
  const copy = (): void => attempt(navigator.clipboard.writeText(round.text).then(() => toast("Copied.")));
  return (
    <footer class="review-bar">
      <p role="status">{wordsFor(round, isKept)}</p>
      <Button primary={round.delivery.how === "copy"} onClick={copy}>
        Copy
      </Button>
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </footer>
  );
}

function wordsFor({ verdict, delivery: { how, to = "the agent", why = "" } }: Round, isKept: boolean): string {
  if (how === "copy") return `Not sent. ${why} Copy your comments, and paste them to the agent.`;
  if (how === "unsure") return `This may not have reached ${to}. ${why} Look at its terminal before you paste a copy.`;
  if (how === "typed") return `Typed into the input of ${to}.`;
  if (how === "channel") return `Sent to ${to}, as a message in its conversation.`;
  const fate = isKept ? "It is sent once its machine can take it." : "The agent that asked gets this answer.";
  return `${verdict === "approved" ? "Approved" : "Changes requested"}. ${fate}`;
}
