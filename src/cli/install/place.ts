import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { homeFolder } from "../../client/host.ts";
import { binariesFolder } from "../../config/folders.ts";
import { isLinkTo, linkPrograms } from "../../machine/local/programs.ts";
import { replaceWith } from "../../machine/local/replace.ts";
import { installShim } from "../../machine/local/shim.ts";
import { messageOf, OvviError } from "../../protocol/errors.ts";
import { binFolder, type Environment } from "../../protocol/paths.ts";
import { binaryName, type Platform, sumOf } from "../../protocol/platform.ts";
import { PLATFORM, REVISION, VERSION } from "../../protocol/release.ts";
import {
  dropOtherReleases,
  isOfRelease,
  isOvviBinary,
  platformBinaries,
  type Release,
  writeSums,
} from "./platform-binaries.ts";

const RELEASE: Release = { version: VERSION, revision: REVISION };

/** The path is the same for every release, so that a service can name it. */
export function installedPath(env: Environment): string {
  return resolve(homeFolder(env), ".local/bin/ovvi");
}

/** Whether `install` or `machine add` made what is at the installed path. */
export function isInstalledByOvvi(env: Environment): boolean {
  const path = installedPath(env);
  if (isLinkTo(path, `${binFolder(homeFolder(env))}/ovvi`)) return true;
  return lstatSync(path, { throwIfNoEntry: false })?.isFile() === true && isOvviBinary(path);
}

/** Installs `executable` and the other platforms' binaries beside it. Returns the lines to print. */
export function placeBinaries(executable: string, env: Environment): string[] {
  const [source, binaries, path] = [dirname(executable), binariesFolder(env), installedPath(env)];
  const offered = platformBinaries(source).filter((platform) => platform !== PLATFORM);
  const sound = offered.filter((platform) => isWanted(source, platform));
  const target = theirLinkTarget(env);
  // The person's link to this binary follows their package manager's upgrades, which a copy would not.
  const isLinked = target !== undefined && existsSync(path) && realpathSync(path) === realpathSync(executable);
  if (!isLinked) copyBinary(executable, path);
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
    target !== undefined &&
      (isLinked ? `It is your link to ${target}, which stays.` : `It replaces your link to ${target}.`),
    kept.length > 0 && `For other platforms, ${binaries} has ${names(kept)}.`,
    skipped.length > 0 && `Left in ${source}, as not of this release: ${names(skipped)}.`,
    lost.length > 0 && `Removed, as not of this release: ${names(lost)}. \`bun run build --all\` makes new ones.`,
    !onPath && `${dirname(path)} is not on your PATH. Add it in your shell's profile.`,
  ].filter((line) => line !== false);
}

/** Returns the target of the person's own link to an ovvi or to nothing. Throws for any other file of theirs. */
function theirLinkTarget(env: Environment): string | undefined {
  const path = installedPath(env);
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats || isInstalledByOvvi(env)) return undefined;
  if (stats.isSymbolicLink() && (!existsSync(path) || isOvviBinary(path))) return readlinkSync(path);
  throw new OvviError(
    "failed",
    `cannot write ${path}, so nothing is changed: it is not an ovvi binary; give it another name first`,
  );
}

/** Whether the platform's binary belongs to this release. Throws if the binary is damaged. */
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
