import { inPieces } from "../rpc/flow.ts";
import type { MachineApi } from "./contract.ts";

export interface RunOptions {
  argv: string[];
  cwd?: string;
  env?: Record<string, string>;
  stdin?: Uint8Array;
  /** The most bytes of stdout and stderr together. A program that prints more is stopped. */
  limit: number;
}

export interface RunResult {
  /** The exit code, or null if the limit or the signal stopped the program. */
  code: number | null;
  stdout: Buffer;
  stderr: string;
  truncated: boolean;
}

/** Runs a program on a machine to its end. */
export async function runOn(
  machine: MachineApi,
  { stdin, limit, ...program }: RunOptions,
  signal: AbortSignal,
): Promise<RunResult> {
  const printed = { stdout: [] as Uint8Array[], stderr: [] as Uint8Array[] };
  let room = limit;
  let code: number | null = null;
  for await (const output of machine.process.run(program, signal, stdin && inPieces(stdin))) {
    if ("code" in output) code = output.code;
    else {
      const [pieces, bytes] = "stdout" in output ? [printed.stdout, output.stdout] : [printed.stderr, output.stderr];
      pieces.push(bytes.subarray(0, room));
      room -= bytes.length;
      if (room < 0) break;
    }
  }
  return {
    code,
    stdout: Buffer.concat(printed.stdout),
    stderr: Buffer.concat(printed.stderr).toString(),
    truncated: room < 0,
  };
}
