import * as v from "valibot";
import { binaryName, type Platform, platformOf } from "../../protocol/platform.ts";
import { VERSION } from "../../protocol/release.ts";
import { oneLine, shorten } from "../../protocol/text.ts";
import { Hello, mismatch } from "../link.ts";
import type { Binaries, Binary } from "./binaries.ts";
import { LinkFault } from "./fault.ts";
import type { RemoteShell } from "./shell.ts";
import { BIN_FOLDER, cachedPath } from "./upload.ts";

/** Where a person would put a binary. A link to our own shim is not one. */
const BY_HAND = ['"$HOME"/.local/bin/ovvi', '"$(command -v ovvi)"'];

/** Either a program there, as a shell word, or a binary that must be uploaded first. */
export type Choice = { program: string } | { missing: Binary };

export async function askPlatform(shell: RemoteShell): Promise<Platform> {
  const said = await shell.ask(`say $(uname -sm) $(ldd /bin/sh 2>&1 </dev/null | grep -c musl)`);
  const [system = "", processor = "", musl = "0"] = said.split(" ");
  const platform = platformOf(system, processor, musl !== "0");
  if (platform) return platform;
  const found = shorten(oneLine(`${system} ${processor}`), 80);
  throw new LinkFault("incompatible", `ovvi runs on Linux and macOS, on x64 and arm64, and that machine is ${found}`);
}

/** Prefers our own binary, then one put there by hand that is no older, and uploads only when neither is there. */
export async function chooseRelay(
  shell: RemoteShell,
  platform: Platform,
  binaries: Binaries,
  chosen: string | null,
): Promise<Choice> {
  const cached = async (binary: Binary): Promise<Choice | undefined> =>
    (await describe(shell, cachedPath(binary))) && { program: cachedPath(binary) };
  const ours = await binaries.find(platform, chosen);
  const there = ours && (await cached(ours));
  if (there) return there;
  if (ours?.path === chosen) return { missing: ours };

  const others: { program: string; hello: Hello }[] = [];
  for (const program of [`${BIN_FOLDER}/${binaryName(platform)}`, ...BY_HAND]) {
    const hello = await describe(shell, program);
    if (hello) others.push({ program, hello });
  }
  const upToDate = others.find(({ hello }) => !mismatch(hello) && Bun.semver.order(hello.release, VERSION) >= 0);
  if (upToDate) return upToDate;
  let failedDownload: unknown;
  const wanted =
    ours ??
    (await binaries.download(platform).catch((error: unknown) => {
      failedDownload = error;
    }));
  if (wanted) return (await cached(wanted)) ?? { missing: wanted };

  // With nothing to upload, whatever is there will do, an earlier upload too. The handshake judges it.
  const earlier = await describe(shell, `${BIN_FOLDER}/current`);
  if (earlier) others.push({ program: `${BIN_FOLDER}/current`, hello: earlier });
  const best = others.find(({ hello }) => !mismatch(hello)) ?? others[0];
  if (failedDownload && (!best || mismatch(best.hello))) throw failedDownload;
  if (best) return best;
  throw new LinkFault(
    "incompatible",
    `that machine is ${platform}, and there is no ${binaryName(platform)} here; in ovvi's source, run \`bun run build --target ${platform}\` and then \`dist/ovvi install\`, or pass --binary`,
  );
}

/** An ovvi there that runs, of any release, as a shell word. The one in use is likely to be the most like ours. */
export async function findOldCopy(shell: RemoteShell, platform: Platform): Promise<string | undefined> {
  for (const program of [`${BIN_FOLDER}/current`, `${BIN_FOLDER}/${binaryName(platform)}`, ...BY_HAND]) {
    if (await describe(shell, program)) return program;
  }
}

/** Undefined unless it is an ovvi binary that runs. The macOS app's script would take `relay` for a command. */
async function describe(shell: RemoteShell, program: string): Promise<Hello | undefined> {
  const isScript = `head -c 40 ${program} 2>/dev/null | grep -q '^# ovvi-cli'`;
  const said = await shell.ask(`say "$(${isScript} || ${program} relay --describe 2>/dev/null </dev/null)"`);
  try {
    return v.parse(Hello, JSON.parse(said));
  } catch {
    return undefined;
  }
}
