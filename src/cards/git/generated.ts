import type { MachineApi } from "../../machine/contract.ts";
import { pathsOf } from "./names.ts";
import { runGit } from "./run.ts";

const MARKS = ["linguist-generated set", "linguist-generated true", "diff unset"];

/** The paths, among those diffs', that the repository's attributes mark as not worth reading. */
export async function generatedAmong(
  machine: MachineApi,
  root: string,
  diffs: readonly Buffer[],
  signal: AbortSignal,
): Promise<string[]> {
  if (diffs.length === 0) return [];
  const stdin = Buffer.from(diffs.map((diff) => `${pathsOf(diff).path}\0`).join(""), "latin1");
  const ask = ["check-attr", "-z", "--stdin", "linguist-generated", "diff"];
  const { stdout } = await runGit(machine, root, ask, { stdin, signal, limit: 4 * 2 ** 20 });
  const fields = stdout.toString().split("\0");
  return fields.filter((_, at) => at % 3 === 0 && MARKS.includes(`${fields[at + 1]} ${fields[at + 2]}`));
}
