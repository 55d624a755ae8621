import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { replaceFile } from "../../machine/local/replace.ts";
import { binaryName, PLATFORMS, type Platform, sumOf } from "../../protocol/platform.ts";

const MARK_START = "/* ovvi ";

export interface Release {
  version: string;
  revision: number;
}

/** The build writes this mark into each binary, because another platform's binary cannot be run and asked. */
export function releaseMark({ version, revision }: Release, platform: Platform): string {
  return `${MARK_START}${version}, revision ${revision}, for ${platform} */`;
}

export function isOfRelease(binary: Buffer, release: Release, platform: Platform): boolean {
  // The search starts at the end, because ovvi's code comes after Bun's.
  return binary.lastIndexOf(releaseMark(release, platform)) >= 0;
}

/** Whether the path leads to an ovvi binary of any release and platform. The file may be anything, so is never run. */
export function isOvviBinary(path: string): boolean {
  if (!existsSync(path) || !statSync(path).isFile()) return false;
  const binary = readFileSync(path);
  for (let at = binary.lastIndexOf(MARK_START); at >= 0; at = binary.subarray(0, at).lastIndexOf(MARK_START)) {
    if (/^\S+, revision \d+, for [\w-]+ \*\//.test(binary.toString("latin1", at + MARK_START.length, at + 200)))
      return true;
  }
  return false;
}

/** The platforms that have an `ovvi-<platform>` in the folder. */
export function platformBinaries(folder: string): Platform[] {
  return PLATFORMS.filter((platform) => existsSync(`${folder}/${binaryName(platform)}`));
}

/** Removes the ovvi binaries of other releases, and returns their platforms. */
export function dropOtherReleases(folder: string, release: Release): Platform[] {
  const path = (platform: Platform): string => `${folder}/${binaryName(platform)}`;
  const stale = platformBinaries(folder).filter(
    (platform) => !isOfRelease(readFileSync(path(platform)), release, platform) && isOvviBinary(path(platform)),
  );
  for (const platform of stale) rmSync(path(platform));
  return stale;
}

/** Lists the folder's binaries in `SHA256SUMS`. A known sum stays unless `renewed`, so that damage still shows. */
export function writeSums(folder: string, renewed: readonly Platform[]): void {
  const path = `${folder}/SHA256SUMS`;
  const before = existsSync(path) ? readFileSync(path, "utf8") : "";
  const lines = platformBinaries(folder).map((platform) => {
    const name = binaryName(platform);
    const known = renewed.includes(platform) ? undefined : sumOf(before, name);
    return `${known ?? Bun.SHA256.hash(readFileSync(`${folder}/${name}`), "hex")}  ${name}\n`;
  });
  if (lines.length > 0) replaceFile(path, lines.join(""), 0o644);
  else rmSync(path, { force: true });
}
