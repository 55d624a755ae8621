import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../../protocol/errors.ts";
import { isClosure } from "./link.ts";
import { useLink, useWorld } from "./parts.ts";

/**
 * Runs `job` while `wanted` is true and the machine can be reached. It starts again when `inputs` change, or when the
 * link to the listener or the machine comes back. Returns the message of the job's failure, until the next start.
 */
export function useWhileConnected(
  machine: string,
  wanted: boolean,
  job: (signal: AbortSignal) => Promise<void>,
  inputs: readonly unknown[],
): string | undefined {
  const link = useLink();
  const world = useWorld();
  const [fault, setFault] = useState<string>();
  const runs = wanted && world.machine(machine)?.state === "connected";
  useLayoutEffect(() => {
    if (!runs) return;
    return link.whileOpen(async (signal) => {
      setFault(undefined);
      await job(signal).catch((error: unknown) => signal.aborted || isClosure(error) || setFault(messageOf(error)));
    });
  }, [runs, ...inputs]);
  return fault;
}
