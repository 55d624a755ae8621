import { chmodSync, constants, copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { homeFolder } from "../../client/host.ts";
import { binariesFolder } from "../../config/folders.ts";
import { linkPrograms } from "../../machine/local/programs.ts";
import { replaceWith } from "../../machine/local/replace.ts";
import { installShim } from "../../machine/local/shim.ts";
import { messageOf, OvviError } from "../../protocol/errors.ts";
import type { Environment } from "../../protocol/paths.ts";
import { binaryName, type Platform, sumOf } from "../../protocol/platform.ts";
import { PLATFORM, REVISION, VERSION } from "../../protocol/release.ts";
import { dropOtherReleases, isOfRelease, platformBinaries, type Release, writeSums } from "./platform-binaries.ts";

const RELEASE: Release = { version: VERSION, revision: REVISION };

/** The same for every release, so a service can name it. */
export function installedPath(env: Environment): string {
  return resolve(homeFolder(env), ".local/bin/ovvi");
}

/** Installs `executable`, and the other platforms' binaries from beside it. Gives the lines that tell of it. */
export function placeBinaries(executable: string, env: Environment): string[] {
  const [source, binaries, path] = [dirname(executable), binariesFolder(env), installedPath(env)];
  const offered = platformBinaries(source).filter((platform) => platform !== PLATFORM);
  const sound = offered.filter((platform) => isWanted(source, platform));
  copyBinary(executable, path);
  installShim(homeFolder(env), path, "tidy");
  linkPrograms(homeFolder(env));
  const dropped = dropOtherReleases(binaries, RELEASE);
  for (const name of sound.map(binaryName)) copyBinary(`${source}/${name}`, `${binaries}/${name}`);
  writeSums(binaries, sound);

  const kept = platformBinaries(binaries);
  const skipped = offered.filter((platform) => !sound.includes(platform));
  const lost = dropped.filter((platform) => !kept.includes(platform));
  const onPath = env.PATH?.split(":").some((folder) => resolve("/", folder) === dirname(path));
  const names = (platforms: Platform[]): string => platforms.map(binaryName).join(", ");
  return [
    `ovvi ${VERSION} is at ${path}.`,
    kept.length > 0 && `For other platforms, ${binaries} has ${names(kept)}.`,
    skipped.length > 0 && `Left in ${source}, as not of this release: ${names(skipped)}.`,
    lost.length > 0 && `Removed, as not of this release: ${names(lost)}. \`bun run build --all\` makes new ones.`,
    !onPath && `${dirname(path)} is not on your PATH. Add it in your shell's profile.`,
  ].filter((line) => line !== false);
}

/** False for a binary of another release. Throws for a damaged one. */
function isWanted(folder: string, platform: Platform): boolean {
  const [name, sums] = [binaryName(platform), `${folder}/SHA256SUMS`];
  const binary = readFileSync(`${folder}/${name}`);
  if (!isOfRelease(binary, RELEASE, platform)) return false;
  if (!existsSync(sums) || sumOf(readFileSync(sums, "utf8"), name) === Bun.SHA256.hash(binary, "hex")) return true;
  throw new OvviError("failed", `${folder}/${name} does not match ${sums}; build or download it again`);
}

function copyBinary(from: string, to: string): void {
  try {
    mkdirSync(dirname(to), { recursive: true });
    replaceWith(to, (draft) => {
      copyFileSync(from, draft, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
      chmodSync(draft, 0o755);
    });
  } catch (error) {
    throw new OvviError("failed", `cannot write ${to}: ${messageOf(error)}`);
  }
}
