import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { homeFolder } from "../../client/host.ts";
import { binFolder, type Environment } from "../../protocol/paths.ts";

/**
 * The path of this binary that outlasts an upgrade. A package manager upgrades by repointing a link and deleting the old
 * file, so this is the link by which ovvi was started, or else the one on the `PATH`, and only then the file itself.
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

/** A link can also be deleted while the file stays. */
export function stillThere(executable: string): string {
  return existsSync(executable) ? executable : process.execPath;
}

/** The shim's `current` is pointed at the result, which therefore must not lead through it. */
function pastCurrent(start: string, current: string): string {
  for (let path = start; lstatSync(path).isSymbolicLink(); ) {
    const folder = realpathSync(dirname(path));
    const target = resolve(folder, readlinkSync(path));
    if (`${folder}/${basename(path)}` === current) return target;
    path = target;
  }
  return start;
}
