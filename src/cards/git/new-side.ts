import type { MachineApi } from "../../machine/contract.ts";
import { OvviError } from "../../protocol/errors.ts";
import { shorten } from "../../protocol/text.ts";
import { type GitArg, isLive } from "./arg.ts";
import { runGit } from "./run.ts";

/** The diff of a file larger than this shows no lines. */
const limit = 4 * 2 ** 20;

/** Returns the whole text of a file as the change leaves it. `path` is relative to the root. */
export async function readNewSide(
  machine: MachineApi,
  { root, change }: GitArg,
  path: string,
  signal: AbortSignal,
): Promise<string> {
  if (isLive(change)) {
    const found = await machine.files.stat({ path: root + path });
    // git shows a symlink as its target's name, and never the target's contents.
    if (found?.kind === "file" && found.real.normalize() === (root + path).normalize() && found.size <= limit)
      return Buffer.concat(await Array.fromAsync(machine.files.read({ path: root + path, limit }, signal))).toString();
  } else {
    const blob = `${change.split("..").at(-1)}:${path}`;
    const { code, stdout } = await runGit(machine, root, ["cat-file", "blob", blob], { limit, signal });
    if (code === 0) return stdout.toString();
  }
  throw new OvviError("bad_argument", `${shorten(path, 300)} is not a file of at most 4 MiB in this change`);
}
