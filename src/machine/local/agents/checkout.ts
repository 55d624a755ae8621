import { constants } from "node:fs";
import { open, realpath, stat } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { MAX_NAME_LENGTH } from "../../../protocol/agent-name.ts";
import { shorten } from "../../../protocol/text.ts";
import type { Checkout } from "../../agents.ts";
import { headIn } from "./reftable.ts";

const MAX_FILE_BYTES = 64 * 1024;
/** A repository whose refs are in tables has this in its file `HEAD`. */
const IN_TABLES = "refs/heads/.invalid";

/**
 * Names the repository that a folder is in, which all its worktrees share, and the branch that the folder is on. It
 * reads git's files and starts no process, so it is cheap enough to repeat.
 */
export async function readCheckout(folder: string): Promise<Checkout> {
  const real = folder.startsWith("/") && (await realpath(folder).catch(() => undefined));
  const own = real && (await findGitFolder(real));
  if (!own) return {};
  const branch = await branchOf(own);
  return { repository: repositoryName(await commonFolder(own)), branch: branch && shorten(branch, MAX_NAME_LENGTH) };
}

/** Returns the folder that stands for a folder's project, which all its worktrees share, or undefined if it is gone. */
export async function readProjectFolder(folder: string): Promise<{ project: string; repository?: string } | undefined> {
  const real = folder.startsWith("/") && (await realpath(`${folder}/`).catch(() => undefined));
  if (!real) return undefined;
  const own = await findGitFolder(real);
  if (!own) return { project: real };
  const common = await commonFolder(own);
  const isWorktree = own !== common && basename(common) === ".git";
  return { project: isWorktree ? dirname(common) : real, repository: repositoryName(common) };
}

async function commonFolder(own: string): Promise<string> {
  return resolve(own, await textOf(`${own}/commondir`));
}

/** A checkout keeps its repository in a hidden folder. A bare one is named for the project. */
function repositoryName(common: string): string {
  return shorten(basename(basename(common).startsWith(".") ? dirname(common) : common, ".git"), MAX_NAME_LENGTH);
}

export async function findGitFolder(folder: string): Promise<string | undefined> {
  const entry = resolve(folder, ".git");
  const stats = await stat(entry).catch(() => undefined);
  if (stats?.isFile()) {
    // A worktree and a submodule have a file here, which names the folder.
    const named = /^gitdir: (.+)/.exec(await textOf(entry))?.[1];
    return named && (await exists(resolve(folder, named, "HEAD"))) ? resolve(folder, named) : undefined;
  }
  if (stats && (await exists(`${entry}/HEAD`))) return entry;
  if ((await exists(`${folder}/HEAD`)) && (await exists(`${folder}/objects`)) && (await exists(`${folder}/refs`)))
    return folder;
  return folder === "/" ? undefined : findGitFolder(dirname(folder));
}

async function branchOf(own: string): Promise<string | undefined> {
  const written = /^ref: (.+)/.exec(await textOf(`${own}/HEAD`))?.[1];
  const head = written === IN_TABLES ? await headInTables(`${own}/reftable`) : written;
  // A rebase detaches `HEAD`, but the work still belongs to its branch.
  const ref =
    head || (await textOf(`${own}/rebase-merge/head-name`)) || (await textOf(`${own}/rebase-apply/head-name`));
  return /^refs\/heads\/(.+)/.exec(ref)?.[1];
}

async function headInTables(folder: string): Promise<string | undefined> {
  // git merges its tables as it goes, so that a list is far shorter than this.
  const newestFirst = (await textOf(`${folder}/tables.list`)).split("\n").slice(-64).reverse();
  for (const table of newestFirst) {
    const head = headIn(await startOf(`${folder}/${basename(table)}`));
    if (head !== undefined) return head;
  }
  return undefined;
}

function exists(path: string): Promise<boolean> {
  return stat(path).then(Boolean, () => false);
}

async function textOf(path: string): Promise<string> {
  return (await startOf(path)).toString().trim();
}

/** An agent may have put anything under this name, so the read is bounded and never waits on a FIFO. */
async function startOf(path: string): Promise<Buffer> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) return Buffer.alloc(0);
    await using file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(Math.min(stats.size, MAX_FILE_BYTES)));
    return buffer.subarray(0, bytesRead);
  } catch {
    return Buffer.alloc(0);
  }
}
