import type { VNode } from "preact";
import { useWorld } from "../state/parts.ts";
import { MachineAgents } from "./machine-agents.tsx";
import "./agent-setup.css";

/** Lists the agents on each machine, offers to set them up, and says what to do next. */
export function AgentSetupList(): VNode | null {
  const world = useWorld();
  if (!world.isFull.value) return null;
  return (
    <div class="agent-setup" data-steady>
      {world.machines.value.map((machine) => (
        <MachineAgents key={machine.id} machine={machine} />
      ))}
      <ul class="next-steps" aria-label="Next steps">
        <li>
          Once an agent is set up, choose New task, or start it in any terminal. It appears in this window by itself.
        </li>
        <li>
          For agents on another computer, run <code>ovvi machine add &lt;host&gt;</code>.
        </li>
      </ul>
    </div>
  );
}
