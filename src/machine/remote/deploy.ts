import * as v from "valibot";
import { binaryName, type Platform, platformOf } from "../../protocol/platform.ts";
import { REVISION } from "../../protocol/release.ts";
import { oneLine, shorten } from "../../protocol/text.ts";
import { Hello, revisionFault } from "../link.ts";
import type { Binaries, Binary } from "./binaries.ts";
import { LinkFault } from "./fault.ts";
import type { RemoteShell } from "./shell.ts";
import { BIN_FOLDER, cachedPath } from "./upload.ts";

const CURRENT = `${BIN_FOLDER}/current`;

/** The program to run on the machine, as a shell word, or the binary that must be uploaded first. */
export type RelayProgram = { program: string } | { missing: Binary };

export async function askPlatform(shell: RemoteShell): Promise<Platform> {
  const said = await shell.ask(`say $(uname -sm) $(ldd /bin/sh 2>&1 </dev/null | grep -c musl)`);
  const [system = "", processor = "", musl = "0"] = said.split(" ");
  const platform = platformOf(system, processor, musl !== "0");
  if (platform) return platform;
  const found = shorten(oneLine(`${system} ${processor}`), 80);
  throw new LinkFault("incompatible", `ovvi runs on Linux and macOS, on x64 and arm64, and that machine is ${found}`);
}

/** Prefers our own binary, then a hand-installed binary of our revision, and uploads only if neither is there. */
export async function chooseRelay(
  shell: RemoteShell,
  platform: Platform,
  binaries: Binaries,
  chosen: string | null,
): Promise<RelayProgram> {
  async function ofOurRevision(programs: string[]): Promise<RelayProgram | undefined> {
    for (const program of programs) if ((await askHello(shell, program))?.version === REVISION) return { program };
  }

  /** Returns undefined if the binary has not been uploaded. */
  async function cached(binary: Binary): Promise<RelayProgram | undefined> {
    const hello = await askHello(shell, cachedPath(binary));
    const fault = hello && revisionFault(hello, binary.path);
    if (!fault) return hello && { program: cachedPath(binary) };
    // An upgrade replaces the file under a running listener, which then goes on with the relay that it had.
    const other = await ofOurRevision([CURRENT, ...manualInstallPaths(platform)]);
    if (!other) throw new LinkFault("incompatible", fault);
    return other;
  }

  const ours = await binaries.find(platform, chosen);
  const there = ours && (await cached(ours));
  if (there) return there;
  if (ours?.path === chosen) return { missing: ours };
  const theirs = await ofOurRevision(manualInstallPaths(platform));
  if (theirs) return theirs;
  if (ours) return { missing: ours };

  let failedDownload: unknown;
  const downloaded = await binaries.download(platform).catch((error: unknown) => {
    failedDownload = error;
  });
  if (downloaded) return (await cached(downloaded)) ?? { missing: downloaded };
  const earlier = await ofOurRevision([CURRENT]);
  if (earlier) return earlier;
  const lack = `that machine is ${platform} and has no ovvi of this release, and there is no ${binaryName(platform)} here`;
  const advice = `in ovvi's source, run \`bun run build --target ${platform}\` and then \`dist/ovvi install\`, or pass --binary`;
  throw failedDownload ?? new LinkFault("incompatible", `${lack}; ${advice}`);
}

/** Finds a working ovvi of any release on the machine, as a shell word. `current` is likely to be closest to ours. */
export async function findOldCopy(shell: RemoteShell, platform: Platform): Promise<string | undefined> {
  for (const program of [CURRENT, ...manualInstallPaths(platform)]) if (await askHello(shell, program)) return program;
}

/** Returns the places where a person would install a binary. A link there to our own shim does not count. */
function manualInstallPaths(platform: Platform): string[] {
  return [`${BIN_FOLDER}/${binaryName(platform)}`, '"$HOME"/.local/bin/ovvi', '"$(command -v ovvi)"'];
}

/** Returns a program's hello, if it is an ovvi that runs. The macOS app's script would take `relay` for a command. */
async function askHello(shell: RemoteShell, program: string): Promise<Hello | undefined> {
  const isScript = `head -c 40 ${program} 2>/dev/null | grep -q '^# ovvi-cli'`;
  const said = await shell.ask(`say "$(${isScript} || ${program} relay --describe 2>/dev/null </dev/null)"`);
  try {
    return v.parse(Hello, JSON.parse(said));
  } catch {
    return undefined;
  }
}
