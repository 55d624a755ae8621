import { pause } from "../async/abort.ts";
import type { Machine } from "../machine/machine.ts";
import { runOn } from "../machine/run.ts";
import { OvviError } from "../protocol/errors.ts";

/** How long an agent has to save its conversation and quit, before it is killed. */
const QUIT_MS = 5000;
const LOOK_MS = 50;

/** A suspended program takes a signal only once it continues. */
const SIGNAL = `signal=$0 target=$1 reset=$2
terminal=/dev/$(ps -o tty= -p "\${target#-}" | tr -d ' ')
[ -z "$reset" ] || [ ! -c "$terminal" ] || printf %s "$reset" >"$terminal"
kill -s "$signal" -- "$target"; kill -s CONT -- "$target"`;

/**
 * Ends an agent's process, and waits until it has gone. An agent with no hooks is known only as the group in its
 * terminal's foreground. `reset` is written to its terminal first, so that the shell's next prompt is in sight.
 */
export async function endProcess(
  machine: Machine,
  { pid, start }: { pid: number; start?: string },
  { isGroup, reset = "" }: { isGroup: boolean; reset?: string },
): Promise<void> {
  async function runs(): Promise<boolean> {
    const [now] = await machine.process.starts({ pids: [pid] });
    return typeof now === "string" && (!start || !now || now === start);
  }
  for (const signal of ["TERM", "KILL"]) {
    if (!(await runs())) return;
    const argv = ["/bin/sh", "-c", SIGNAL, signal, `${isGroup ? "-" : ""}${pid}`, reset];
    await runOn(machine, { argv, limit: 4096 }, AbortSignal.timeout(QUIT_MS));
    for (const end = Date.now() + QUIT_MS; Date.now() < end && (await runs()); ) await pause(LOOK_MS);
  }
  if (await runs()) throw new OvviError("failed", "The agent's process did not end.");
}
