import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { MachineView } from "../../server/api/world.ts";
import { ProgramRow } from "./program-row.tsx";
import { useStatuses } from "./use-statuses.ts";
import "./agent-setup.css";

/** Offers to set up one agent, if its machine says that it lacks that. */
export function SetupOffer({ machine, program }: { machine: MachineView; program: string }): VNode | null {
  const { statuses, updates } = useStatuses(machine.id);
  const status = statuses.find(({ agent }) => agent === program);
  const isLacking = status !== undefined && status.state !== "set_up";
  // The row stays after the setup, because it says what is left to do.
  const offered = useRef<string>(undefined);
  if (isLacking) offered.current = program;
  if (!status || offered.current !== program) return null;
  return (
    <section class="agent-setup" aria-label="Setup" data-steady>
      <div class="machine-agents">
        <ul>
          <ProgramRow key={program} {...{ machine, status, updates }} />
        </ul>
        {isLacking && (
          <p>
            Set up {program} on {machine.name} before you start it, or its permissions and your messages may not get
            through.
          </p>
        )}
      </div>
    </section>
  );
}
