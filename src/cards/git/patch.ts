import type { MachineApi } from "../../machine/contract.ts";
import type { GitArg } from "../kinds/git.ts";
import { git } from "./run.ts";

/** The change as one plain unified diff. */
export async function readPatch(machine: MachineApi, { root, change }: GitArg): Promise<string> {
  return (
    await git(machine, root, ["diff-tree", "-p", "--root", change === "uncommitted" ? "HEAD" : change])
  ).stdout.toString();
}
