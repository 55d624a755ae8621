import type { MachineApi } from "../../machine/contract.ts";
import type { Checkout } from "../kind.ts";
import { type GitArg, isLive } from "./arg.ts";
import { readNewSide } from "./new-side.ts";
import { runGit } from "./run.ts";

const READ_MS = 30_000;

/** Returns undefined for a change that does not follow the work tree, and before the first commit. */
export async function readCheckout(machine: MachineApi, { root, change }: GitArg): Promise<Checkout | undefined> {
  if (!isLive(change)) return undefined;
  const { stdout } = await runGit(machine, root, ["rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--"]);
  const [, commit, branch] = /^([0-9a-f]{40,64})\n(?:refs\/heads\/(.+))?/.exec(stdout.toString()) ?? [];
  return commit ? { commit, branch } : undefined;
}

/** Returns a file's text at the end of a change that HEAD lacks, such as another branch, and else undefined. */
export async function textOnOtherBranch(machine: MachineApi, arg: GitArg, path: string): Promise<string | undefined> {
  if (isLive(arg.change) || !path.startsWith(arg.root)) return undefined;
  const end = arg.change.split("..").at(-1) ?? "";
  if ((await runGit(machine, arg.root, ["merge-base", "--is-ancestor", end, "HEAD"])).code === 0) return undefined;
  return readNewSide(machine, arg, path.slice(arg.root.length), AbortSignal.timeout(READ_MS)).catch(() => undefined);
}
