import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { MessageView } from "../../agents/messages/views.ts";
import type { Round } from "../../comments/comment.ts";
import { MESSAGE_WORDS } from "../../protocol/message-state.ts";
import { useToasts, useWorld } from "../state/parts.ts";
import { Button, IconButton } from "../ui/button.tsx";

const DISMISSED_KEY = "ovvi.review.dismissed";

/** What became of the review that was sent last. */
export function RoundOutcome({ round }: { round: Round }): VNode | null {
  const { attempt, toast } = useToasts();
  const key = `${DISMISSED_KEY} ${round.time}`;
  const [dismissed, setDismissed] = useState(sessionStorage.getItem(key) !== null);
  const { kept, agents, strays } = useWorld();
  const isKept = kept.value.some(({ source }) => source === round.delivery.to);
  const messages = [...agents.value.flatMap((agent) => agent.messages), ...strays.value];
  const message = messages.find(({ id }) => id === round.delivery.message);
  if (dismissed) return null;

  function dismiss(): void {
    sessionStorage.setItem(key, "");
    setDismissed(true);
  }
  const copy = (): void => attempt(navigator.clipboard.writeText(round.text).then(() => toast("Copied.")));
  return (
    <footer class="review-bar">
      <p role="status">{wordsFor(round, isKept, message)}</p>
      <Button primary={round.delivery.how === "copy"} onClick={copy}>
        Copy
      </Button>
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </footer>
  );
}

function wordsFor(
  { verdict, delivery: { how, to = "the agent", why = "" } }: Round,
  isKept: boolean,
  message?: MessageView,
): string {
  if (how === "copy") return `Not sent. ${why} Copy your comments, and paste them to the agent.`;
  if (how === "unsure") return `This may not have reached ${to}. ${why} Look at its terminal before you paste a copy.`;
  if (message) return `A message to ${to}. ${MESSAGE_WORDS[message.state]}. ${message.why ?? ""}`;
  if (how !== "answer") return `This became a message to ${to}.`;
  const fate = isKept ? "It is sent once its machine can take it." : "The agent that asked gets this answer.";
  return `${verdict === "approved" ? "Approved" : "Changes requested"}. ${fate}`;
}
