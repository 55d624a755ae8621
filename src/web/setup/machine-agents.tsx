import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { SetupStatus } from "../../machine/setup.ts";
import type { MachineView } from "../../server/api/world.ts";
import { useLink } from "../state/parts.ts";
import { useWhileConnected } from "../state/while-connected.ts";
import { IconButton } from "../ui/button.tsx";
import { Icon } from "../ui/icon.tsx";
import { ProgramRow } from "./program-row.tsx";

/** The agent programs of one machine. What was last found stays while its link is down, so that no message is lost. */
export function MachineAgents({ machine }: { machine: MachineView }): VNode {
  const link = useLink();
  const [statuses, setStatuses] = useState<SetupStatus[]>([]);
  const [looks, setLooks] = useState(1);
  const [answered, setAnswered] = useState(0);
  const isConnected = machine.state === "connected";
  async function look(signal: AbortSignal): Promise<void> {
    setStatuses(await link.call("setup.list", { machine: machine.id }, signal));
    setAnswered(looks);
  }
  // The person may have run `ovvi setup` in a terminal. This look says nothing, so nothing moves under their click.
  const [returns, setReturns] = useState(0);
  useEffect(() => {
    const count = (): void => setReturns((before) => before + 1);
    addEventListener("focus", count);
    return () => removeEventListener("focus", count);
  }, []);
  const fault = useWhileConnected(machine.id, true, look, [looks, returns]);
  const lookAgain = (): void => setLooks((count) => count + 1);
  const markSetUp = (agent: string): void =>
    setStatuses((all) => all.map((one) => (one.agent === agent ? { ...one, state: "set_up", cause: undefined } : one)));
  const listed = statuses.filter(({ found, state }) => found || state === "set_up" || state === "outdated");
  const absent = statuses.filter((status) => !listed.includes(status)).map(({ agent }) => agent);

  function summary(): string {
    if (!isConnected)
      return `It is not connected, so its agents cannot be checked${machine.reason ? `: ${machine.reason}` : "."}`;
    if (fault) return `Its agents cannot be checked: ${fault}`;
    if (answered !== looks) return "Looking for agents…";
    if (listed.length > 0) return absent.length > 0 ? `Not found: ${absent.join(", ")}.` : "";
    const names = new Intl.ListFormat("en", { type: "disjunction" }).format(absent);
    return `No agent is on the login PATH. Install ${names}, and look again.`;
  }

  return (
    <section class="machine-agents">
      <header>
        <Icon name={machine.remote ? "server" : "laptop"} />
        <h3>{machine.name}</h3>
        <IconButton icon="reload" label={`Look again on ${machine.name}`} disabled={!isConnected} onClick={lookAgain} />
      </header>
      {listed.length > 0 && (
        <ul aria-label={`Agents on ${machine.name}`}>
          {listed.map((status) => (
            <ProgramRow key={status.agent} machine={machine} status={status} updates={{ lookAgain, markSetUp }} />
          ))}
        </ul>
      )}
      <p role="status" class={!isConnected || fault ? "trouble" : undefined}>
        {summary()}
      </p>
    </section>
  );
}
