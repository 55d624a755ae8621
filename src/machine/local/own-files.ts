import { existsSync, lstatSync, readdirSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, OvviError } from "../../protocol/errors.ts";
import { whyUnwritable } from "./writable.ts";

/** The names that ovvi makes in a folder. An entry with `holds` is a folder that may also hold the person's files. */
export type Layout = readonly { name: Pick<RegExp, "test">; holds?: Layout }[];

/** The contents of one of ovvi's folders, sorted by who owns them. */
export interface Survey {
  folder: string;
  /** ovvi's own paths, each of which is removed with all that is in it. */
  own: string[];
  /** The folders that are removed only once they are empty, innermost first. */
  folders: string[];
  others: string[];
}

/** Sorts a folder's contents and changes nothing. Only `folder` itself may be a link, such as to another disk. */
export function survey(folder: string, layout: Layout): Survey {
  const found: Survey = { folder, own: [], folders: [], others: [] };
  function visit(parent: string, names: Layout): void {
    for (const entry of readdirSync(parent, { withFileTypes: true })) {
      const path = `${parent}/${entry.name}`;
      const known = names.find(({ name }) => name.test(entry.name));
      if (known && !known.holds) found.own.push(path);
      else if (known?.holds && entry.isDirectory()) visit(path, known.holds);
      else found.others.push(path);
    }
    if (lstatSync(parent).isDirectory()) found.folders.push(parent);
  }
  if (existsSync(folder) && statSync(folder).isDirectory()) visit(folder, layout);
  found.others.sort();
  return found;
}

export function clear({ own, folders }: Survey): void {
  for (const path of own) removeOwn(path);
  for (const folder of folders) removeIfEmpty(folder);
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // The folder holds something of the person's, or is a link or a mount point.
  }
}

/** Throws if a path cannot be removed. Call it before the first change, so that a removal is not left half done. */
export function checkRemovable(paths: readonly string[]): void {
  for (const path of paths) {
    const obstacle = whyUnwritable(dirname(path));
    if (obstacle) throw new OvviError("failed", `cannot remove ${path}, so nothing is changed: ${obstacle}`);
  }
}

export function removeOwn(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch (error) {
    throw new OvviError("failed", `cannot remove ${path}: ${messageOf(error)}`);
  }
}

export function leftLines(paths: readonly string[]): string[] {
  return paths.map((path) => `Left ${path}, because ovvi did not install it.`);
}
