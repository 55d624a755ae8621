import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { AgentChoice } from "../messages/agent-choice.tsx";
import { useLink, useWorld } from "../state/parts.ts";

interface LateAnswer {
  /** Says who gets the answer. */
  note: VNode;
  /** Sends the answer as a message, or dismisses the question if it is null. */
  send(answer: unknown): Promise<unknown>;
}

/** Returns undefined unless the item is a question that has timed out. */
export function useLateAnswer(itemId: string): LateAnswer | undefined {
  const link = useLink();
  const question = useWorld().missed.value.find(({ id }) => id === itemId);
  const [chosen, choose] = useState<string>();
  if (!question) return undefined;
  const { id, machineId: machine, agentId, missed } = question;
  const agent = missed.recipients.find(({ id }) => id === (agentId ?? chosen))?.id;
  const fate = missed.recipients.length > 0 ? "Your answer goes as a message." : "No agent can take a late answer.";
  return {
    note: (
      <>
        <p class="source">It has stopped waiting. {fate}</p>
        {!agentId && missed.recipients.length > 0 && (
          <AgentChoice choices={missed.recipients} value={agent} choose={choose} />
        )}
      </>
    ),
    send: (answer) =>
      answer === null
        ? link.call("messages.discard", { machine, id })
        : link.call("messages.answer", { machine, id, answer: String(answer), agent }),
  };
}
