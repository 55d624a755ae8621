import { existsSync, lstatSync } from "node:fs";
import { basename, dirname } from "node:path";
import { namesIn } from "../../client/files.ts";
import { MADE_BY_OVVI, worktreesFolder } from "../../protocol/paths.ts";
import { findGitFolder } from "./agents/checkout.ts";

/**
 * Finds the files that mark worktrees as made by ovvi. Each worktree that is still in its place leads to its repository,
 * which also lists those that were moved or deleted by hand.
 */
export async function worktreeMarks(home: string): Promise<string[]> {
  const gitFolders = await Promise.all(pathsIn(worktreesFolder(home)).flatMap(pathsIn).map(findGitFolder));
  const lists = new Set(
    gitFolders.flatMap((own) => (own && basename(dirname(own)) === "worktrees" ? dirname(own) : [])),
  );
  return [...lists]
    .flatMap(pathsIn)
    .filter((own) => existsSync(`${own}/commondir`))
    .map((own) => `${own}/${MADE_BY_OVVI}`)
    .filter((mark) => lstatSync(mark, { throwIfNoEntry: false })?.isFile());
}

function pathsIn(folder: string): string[] {
  return namesIn(folder).map((name) => `${folder}/${name}`);
}
