import type { VNode } from "preact";
import type { Choice } from "../../agents/messages/choices.ts";
import "./agent-choice.css";

interface Props {
  choices: readonly Choice[];
  value: string | undefined;
  choose(id: string): void;
}

/** Names the agent that gets what the person is about to send, and lets them pick another. */
export function AgentChoice({ choices, value = "", choose }: Props): VNode {
  return (
    <label class="agent-choice">
      To
      <select value={value} onChange={({ currentTarget }) => choose(currentTarget.value)}>
        {!value && <option value="">Choose an agent…</option>}
        {choices.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
