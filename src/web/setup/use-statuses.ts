import { useEffect, useState } from "preact/hooks";
import type { SetupStatus } from "../../machine/setup.ts";
import { useLink } from "../state/parts.ts";
import { useWhileConnected } from "../state/while-connected.ts";
import type { StatusUpdates } from "./use-setup.ts";

interface Statuses {
  statuses: SetupStatus[];
  isLooking: boolean;
  fault?: string;
  updates: StatusUpdates;
}

/** Reads which agents a machine has set up. What was last found stays while its link is down, so that no message is lost. */
export function useStatuses(machine: string): Statuses {
  const link = useLink();
  const [statuses, setStatuses] = useState<SetupStatus[]>([]);
  const [looks, setLooks] = useState(1);
  const [answered, setAnswered] = useState(0);
  async function look(signal: AbortSignal): Promise<void> {
    setStatuses(await link.call("setup.list", { machine }, signal));
    setAnswered(looks);
  }
  // The person may have run `ovvi setup` in a terminal. This look says nothing, so nothing moves under their click.
  const [returns, setReturns] = useState(0);
  useEffect(() => {
    const count = (): void => setReturns((before) => before + 1);
    addEventListener("focus", count);
    return () => removeEventListener("focus", count);
  }, []);
  const fault = useWhileConnected(machine, true, look, [looks, returns]);
  const lookAgain = (): void => setLooks((count) => count + 1);
  const markSetUp = (agent: string): void =>
    setStatuses((all) => all.map((one) => (one.agent === agent ? { ...one, state: "set_up", cause: undefined } : one)));
  return { statuses, isLooking: answered !== looks, fault, updates: { lookAgain, markSetUp } };
}
