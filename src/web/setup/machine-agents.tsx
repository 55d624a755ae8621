import type { VNode } from "preact";
import type { MachineView } from "../../server/api/world.ts";
import { IconButton } from "../ui/button.tsx";
import { Icon } from "../ui/icon.tsx";
import { ProgramRow } from "./program-row.tsx";
import { useStatuses } from "./use-statuses.ts";

/** The agent programs of one machine. */
export function MachineAgents({ machine }: { machine: MachineView }): VNode {
  const { statuses, isLooking, fault, updates } = useStatuses(machine.id);
  const isConnected = machine.state === "connected";
  const listed = statuses.filter(({ found, state }) => found || state === "set_up" || state === "outdated");
  const absent = statuses.filter((status) => !listed.includes(status)).map(({ agent }) => agent);

  function summary(): string {
    if (!isConnected)
      return `It is not connected, so its agents cannot be checked${machine.reason ? `: ${machine.reason}` : "."}`;
    if (fault) return `Its agents cannot be checked: ${fault}`;
    if (isLooking) return "Looking for agents…";
    if (listed.length > 0) return absent.length > 0 ? `Not found: ${absent.join(", ")}.` : "";
    const names = new Intl.ListFormat("en", { type: "disjunction" }).format(absent);
    return `No agent is on the login PATH. Install ${names}, and look again.`;
  }

  return (
    <section class="machine-agents">
      <header>
        <Icon name={machine.remote ? "server" : "laptop"} />
        <h3>{machine.name}</h3>
        <IconButton
          icon="reload"
          label={`Look again on ${machine.name}`}
          disabled={!isConnected}
          onClick={updates.lookAgain}
        />
      </header>
      {listed.length > 0 && (
        <ul aria-label={`Agents on ${machine.name}`}>
          {listed.map((status) => (
            <ProgramRow key={status.agent} machine={machine} status={status} updates={updates} />
          ))}
        </ul>
      )}
      <p role="status" class={!isConnected || fault ? "trouble" : undefined}>
        {summary()}
      </p>
    </section>
  );
}
