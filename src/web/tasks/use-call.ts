import { useState } from "preact/hooks";
import { useWhileConnected } from "../state/while-connected.ts";

/** Returns what `call` gives for `subject` on that machine, and never what it gave for an earlier subject. */
export function useCall<Result>(
  machine: string,
  subject: string | undefined,
  call: (signal: AbortSignal) => Promise<Result>,
): { result?: Result; fault?: string } {
  const key = JSON.stringify([machine, subject]);
  const [last, setLast] = useState<{ key: string; result?: Result }>();
  async function ask(signal: AbortSignal): Promise<void> {
    let result: Result | undefined;
    try {
      result = await call(signal);
    } finally {
      if (!signal.aborted) setLast({ key, result });
    }
  }
  const fault = useWhileConnected(machine, subject !== undefined, ask, [key]);
  return last?.key === key ? { result: last.result, fault } : {};
}
