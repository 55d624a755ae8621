import { existsSync, lstatSync, mkdirSync, readlinkSync, symlinkSync } from "node:fs";
import { binFolder } from "../../protocol/paths.ts";
import { shellWord } from "../../protocol/text.ts";
import { replaceFile } from "./replace.ts";

/** These commands also get one-word programs, for tools that allow no arguments in `$EDITOR` or `$BROWSER`. */
const COMMANDS = ["edit", "browse"];

/** Writes the one-word programs beside the shim, which they run. */
export function writePrograms(home: string): void {
  const folder = binFolder(home);
  for (const command of COMMANDS) {
    const path = `${folder}/ovvi-${command}`;
    if (!existsSync(path)) replaceFile(path, `#!/bin/sh\nexec ${shellWord(`${folder}/ovvi`)} ${command} "$@"\n`, 0o755);
  }
}

/** Links each one-word program into `~/.local/bin`, unless something there already has its name. */
export function linkPrograms(home: string): void {
  mkdirSync(`${home}/.local/bin`, { recursive: true });
  for (const { link, target } of linksOf(home))
    if (!lstatSync(link, { throwIfNoEntry: false })) symlinkSync(target, link);
}

/** The links in `~/.local/bin` that lead to our programs. */
export function programLinks(home: string): string[] {
  return linksOf(home).flatMap(({ link, target }) => (isLinkTo(link, target) ? link : []));
}

export function isLinkTo(link: string, target: string): boolean {
  return lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() === true && readlinkSync(link) === target;
}

function linksOf(home: string): { link: string; target: string }[] {
  return COMMANDS.map((command) => ({
    link: `${home}/.local/bin/ovvi-${command}`,
    target: `${binFolder(home)}/ovvi-${command}`,
  }));
}
