import type { VNode } from "preact";

export function AgentSetupList(): VNode {
  return (
    <p>
      To set up an agent, run <code>ovvi setup claude --write</code> on its machine.
    </p>
  );
}
