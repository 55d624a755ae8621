import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { MessageView } from "../../agents/messages/views.ts";
import type { Outcome } from "../../comments/comment.ts";
import { MESSAGE_WORDS } from "../../protocol/message-state.ts";
import { counted } from "../../text/count.ts";
import { useToasts, useWorld } from "../state/parts.ts";
import { Button, IconButton } from "../ui/button.tsx";

interface Props {
  outcome: Outcome;
  /** Counts the review as sent, because the person has given its text to the agent. It is absent if that text is out of date. */
  pasted?(): void;
  dismiss(): void;
}

/** What became of the review that was sent last. */
export function RoundOutcome({ outcome, pasted, dismiss }: Props): VNode {
  const { attempt } = useToasts();
  const { agents, strays } = useWorld();
  const [copied, setCopied] = useState(false);
  const messages = [...agents.value.flatMap((agent) => agent.messages), ...strays.value];
  const message = messages.find(({ id }) => id === outcome.delivery.id);
  const hasFailed = outcome.state === "failed";
  return (
    <div class="outcome">
      <p role={hasFailed ? "alert" : "status"}>{outcomeWords(outcome, message)}</p>
      <Button onClick={() => attempt(navigator.clipboard.writeText(outcome.text).then(() => setCopied(true)))}>
        {copied ? "Copied" : "Copy"}
      </Button>
      {hasFailed && pasted && <Button onClick={pasted}>Mark as sent</Button>}
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}

export function outcomeWords(
  { verdict, comments, delivery, state, isPlaced, why = "" }: Omit<Outcome, "time" | "text">,
  message?: MessageView,
): string {
  const { how, to = "the agent" } = delivery;
  if (state === "failed") return `Not sent. ${why} Your comments are kept, to send again or to copy.`;
  const count = comments > 0 ? `, with ${counted(comments, "comment")}` : "";
  if (how === "copy") return `Marked as sent${count}.`;
  const decided = verdict && (verdict === "approved" ? "Approved. " : "Changes requested. ");
  if (state === "sent") return `${decided ?? ""}Sent to ${to}${count}.`;
  if (isPlaced) return `${decided ?? ""}This waits for ${to} to collect it.`;
  if (how === "answer") return `${decided ?? ""}It is sent once its machine can take it.`;
  return `A message to ${to}${count}. ${message ? `${MESSAGE_WORDS[message.state]}. ${message.why ?? ""}` : ""}`;
}
