import { readChange } from "../../cards/git/live.ts";
import type { Sides } from "../../cards/git/sides.ts";
import type { MachineApi } from "../../machine/contract.ts";
import type { GitArg } from "../../text/git-arg.ts";

const [NEWLINE, PLUS, MINUS] = [0x0a, 0x2b, 0x2d];

/** The numbers at the top of a git card. A binary file, and one that is too large to be read at once, has no lines. */
export interface Totals {
  added: number;
  removed: number;
  files: number;
}

/** Counts the very diff that a card reads, so that the two agree. One that is beyond the limits has no totals. */
export async function countChange(
  machine: MachineApi,
  arg: GitArg,
  known: Sides | undefined,
  signal: AbortSignal,
): Promise<{ totals?: Totals; sides: Sides }> {
  const { files, sides, partial } = await readChange(machine, arg, { signal, onlySigns: true }, known);
  if (partial) return { sides };
  const totals = { added: 0, removed: 0, files: files.length };
  for (const file of files) {
    for (let at = file.indexOf("\n@@ "); at >= 0; at = file.indexOf(NEWLINE, at + 1)) {
      if (file[at + 1] === PLUS) totals.added++;
      else if (file[at + 1] === MINUS) totals.removed++;
    }
  }
  return { totals, sides };
}
