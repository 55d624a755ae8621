import type { MachineApi } from "../../machine/contract.ts";
import { gather } from "../../machine/files.ts";
import { OvviError } from "../../protocol/errors.ts";
import { shorten } from "../../protocol/text.ts";
import { isolatedGit } from "./isolated-git.ts";
import { MAX_FILE_MIB } from "./patch.ts";
import { runGit } from "./run.ts";

const limit = MAX_FILE_MIB * 2 ** 20;

/** A commit or a tree, with the folder that has its objects if the repository lacks them. The default is the work tree. */
export interface Version {
  tree?: string;
  objects?: string;
}

/** Returns the bytes of a file in one version. `path` is relative to the root. */
export async function readVersion(
  machine: MachineApi,
  root: string,
  { tree, objects }: Version,
  path: string,
  signal: AbortSignal,
): Promise<Buffer> {
  if (tree) {
    const env = { OVVI_BLOB: `${tree}:${path}` };
    const ran = await (objects
      ? isolatedGit(machine, root, 'git cat-file blob "$OVVI_BLOB"', { objects, onlyObjects: true, env, limit, signal })
      : runGit(machine, root, ["cat-file", "blob", env.OVVI_BLOB], { limit, signal }));
    if (ran.code === 0) return ran.stdout;
  } else {
    const found = await machine.files.stat({ path: root + path });
    // git shows a symlink as its target's name, and never the target's contents.
    if (found?.kind === "file" && found.real.normalize() === (root + path).normalize() && found.size <= limit)
      return gather(machine.files.read({ path: root + path, limit }, signal), limit);
  }
  throw new OvviError(
    "bad_argument",
    `${shorten(path, 300)} is not a file of at most ${MAX_FILE_MIB} MiB in this change`,
  );
}
