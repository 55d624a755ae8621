import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { binariesFolder } from "../../config/folders.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { Environment } from "../../protocol/paths.ts";
import { binaryName, type Platform, sumOf } from "../../protocol/platform.ts";
import { PLATFORM, VERSION } from "../../protocol/release.ts";
import { directIfLoopback } from "../local/no-proxy.ts";
import { stillThere } from "../local/own-binary.ts";
import { awaitPermission } from "../local/permission.ts";
import { LinkFault } from "./fault.ts";
import { Hashes, sha256Of } from "./hashes.ts";

const DOWNLOAD_DEADLINE_MS = 15 * 60_000;

export interface Binary {
  path: string;
  size: number;
  sha256: string;
}

/** Finds the ovvi binary for a platform, here or at the release address. */
export class Binaries {
  private readonly hashes: Hashes;
  private readonly downloads = new Map<string, Promise<void>>();

  constructor(
    private readonly executable: string,
    private readonly env: Environment,
    private readonly releasesUrl: () => string | undefined,
  ) {
    this.hashes = new Hashes(env);
  }

  /** Finds a binary that is already on this computer. `chosen` is the person's own choice for the machine. */
  async find(platform: Platform, chosen: string | null): Promise<Binary | undefined> {
    if (chosen) await awaitPermission(chosen);
    if (chosen && existsSync(chosen)) return this.verify(chosen, "if listed");
    const linked = stillThere(this.executable);
    // The file that is hashed must be the one that is sent, even if its link is repointed in between.
    const own = existsSync(linked) ? realpathSync(linked) : undefined;
    if (platform === PLATFORM && own) return this.describe(own);
    const path = [dirname(own ?? linked), binariesFolder(this.env), this.downloadFolder()]
      .map((folder) => `${folder}/${binaryName(platform)}`)
      .find(existsSync);
    return path ? this.verify(path, "always") : undefined;
  }

  /** Downloads the binary for a platform. Returns undefined when the config names no release address. */
  async download(platform: Platform): Promise<Binary | undefined> {
    const address = this.releasesUrl()?.replaceAll("{version}", VERSION).replace(/\/$/, "");
    if (!address) return undefined;
    const name = binaryName(platform);
    const download = this.downloads.get(name) ?? this.fetch(address, name).finally(() => this.downloads.delete(name));
    this.downloads.set(name, download);
    await download;
    return this.find(platform, null);
  }

  /** Checks a binary against any `SHA256SUMS` beside it. The sums beside a chosen file may be another program's. */
  private async verify(path: string, when: "always" | "if listed"): Promise<Binary> {
    const binary = await this.describe(path);
    const sums = `${dirname(path)}/SHA256SUMS`;
    if (!existsSync(sums)) return binary;
    const wanted = sumOf(readFileSync(sums, "utf8"), basename(path));
    if (wanted === binary.sha256 || (!wanted && when === "if listed")) return binary;
    const fault = wanted ? "does not match" : "is not listed in";
    throw new LinkFault("incompatible", `${path} ${fault} ${sums}; build or download it again`);
  }

  private async fetch(address: string, name: string): Promise<void> {
    const { FetchError, ofetch } = await import("ofetch");
    const options = { signal: AbortSignal.timeout(DOWNLOAD_DEADLINE_MS), ...directIfLoopback(address) };
    const folder = this.downloadFolder();
    const draft = `${folder}/${name}.tmp`;
    // Downloads of other releases are no longer needed.
    if (!existsSync(folder)) rmSync(dirname(folder), { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    try {
      const wanted = sumOf(await ofetch(`${address}/SHA256SUMS`, { responseType: "text", ...options }), name);
      if (!wanted) throw new LinkFault("incompatible", `${address}/SHA256SUMS does not list ${name}`);
      await Bun.write(draft, new Response(await ofetch(`${address}/${name}`, { responseType: "stream", ...options })));
      if ((await sha256Of(draft)) !== wanted) {
        throw new LinkFault("incompatible", `${address}/${name} does not match its SHA256SUMS, so it was not used`);
      }
      renameSync(draft, `${folder}/${name}`);
    } catch (error) {
      rmSync(draft, { force: true });
      if (error instanceof LinkFault) throw error;
      const lasting = error instanceof FetchError && [401, 403, 404, 410].includes(error.status ?? 0);
      throw new LinkFault(lasting ? "incompatible" : "connecting", `cannot download ${name}: ${messageOf(error)}`);
    }
  }

  private downloadFolder(): string {
    return `${binariesFolder(this.env)}/downloads/${VERSION}`;
  }

  private async describe(path: string): Promise<Binary> {
    return { path, size: statSync(path).size, sha256: await this.hashes.of(path) };
  }
}
