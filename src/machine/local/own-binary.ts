import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { homeFolder } from "../../client/host.ts";
import { binFolder, type Environment } from "../../protocol/paths.ts";

/**
 * Returns a path to this binary that outlasts an upgrade, in which a package manager repoints a link and deletes the
 * old file. It prefers the link by which ovvi was started, then the link on the `PATH`, and then the file itself.
 */
export function ownBinary(env: Environment): string {
  const paths = [process.argv0, "ovvi"].flatMap((name) => Bun.which(name, { PATH: env.PATH ?? "" }) ?? []);
  const bin = binFolder(homeFolder(env));
  const current = existsSync(bin) ? `${realpathSync(bin)}/current` : "";
  const links = paths
    .filter((path) => realpathSync(path) === process.execPath)
    .map((path) => pastCurrent(resolve(path), current));
  return links.find((path) => path !== process.execPath) ?? process.execPath;
}

/** Returns `executable`, or the running file's own path if that link has been deleted. */
export function stillThere(executable: string): string {
  return existsSync(executable) ? executable : process.execPath;
}

/** Skips past the shim's `current` link. That link will point at the result, which must not lead back through it. */
function pastCurrent(start: string, current: string): string {
  for (let path = start; lstatSync(path).isSymbolicLink(); ) {
    const folder = realpathSync(dirname(path));
    const target = resolve(folder, readlinkSync(path));
    if (`${folder}/${basename(path)}` === current) return target;
    path = target;
  }
  return start;
}
