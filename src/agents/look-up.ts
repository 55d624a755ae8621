import type { Machine } from "../machine/machine.ts";
import { runOn } from "../machine/run.ts";

export const LOOKUP_MS = 10_000;

/** Runs a short command on an agent's machine. Returns whether it succeeded, and its output without empty lines. */
export async function lookUp(
  machine: Machine,
  argv: string[],
  { cwd, limit = 64 * 1024 }: { cwd?: string; limit?: number } = {},
): Promise<{ ok: boolean; lines: string[] }> {
  const { code, stdout } = await runOn(machine, { argv, cwd, limit }, AbortSignal.timeout(LOOKUP_MS));
  return { ok: code === 0, lines: stdout.toString().split("\n").filter(Boolean) };
}
