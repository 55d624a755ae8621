import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { basename } from "node:path";
import * as v from "valibot";
import { removeFile } from "../../client/files.ts";
import { hostName } from "../../client/host.ts";
import { SWEEP_AGE_MS } from "../../protocol/limits.ts";
import { binFolder, cacheFolder } from "../../protocol/paths.ts";
import { presenceFileName } from "../../protocol/presence.ts";
import { replaceFile } from "../local/replace.ts";

/** A listener that has not connected for this long loses its hold on its binary, and uploads it again if it returns. */
const LEASE_MS = 90 * 24 * 3_600_000;

const Lease = v.object({
  pid: v.pipe(v.number(), v.integer(), v.minValue(2)),
  machine: v.string(),
  binary: v.string(),
});
type Lease = v.InferOutput<typeof Lease>;

/** Which listeners use this home, by a file for each that names its relay and its binary. It outlasts the relay. */
export class Tenancy {
  private readonly folder: string;
  private readonly name: string;

  constructor(
    private readonly home: string,
    private readonly listener: string,
  ) {
    this.folder = `${cacheFolder(home)}/relays`;
    this.name = presenceFileName(hostName(), listener);
  }

  /** This listener's earlier relay, if it still runs. A link that died in silence leaves one. */
  earlier(): Lease | undefined {
    const lease = this.read(this.name);
    return lease && lease.pid !== process.pid && commandOf(lease.pid).includes(` relay ${this.listener}`)
      ? lease
      : undefined;
  }

  claim(machine: string, executable: string): void {
    const earlier = this.earlier();
    // It may be frozen, and on any gentler signal it would remove the presence file that is now ours.
    if (earlier) process.kill(earlier.pid, "SIGKILL");
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const lease: Lease = { pid: process.pid, machine, binary: basename(executable) };
    replaceFile(`${this.folder}/${this.name}`, JSON.stringify(lease));
  }

  /** Gives whether another listener still has a lease. */
  release(): boolean {
    removeFile(`${this.folder}/${this.name}`);
    return this.leases().length > 0;
  }

  /** Removes the uploaded binaries that no lease and no link names, and uploads that were cut off. */
  prune(): void {
    const folder = binFolder(this.home);
    const current = existsSync(`${folder}/current`) ? basename(realpathSync(`${folder}/current`)) : "";
    const used = new Set([current, ...this.leases().map((lease) => lease.binary)]);
    for (const name of readdirSync(folder)) {
      // A new file may be another listener's, between its upload and its first lease.
      const grace = name.startsWith("upload.") ? SWEEP_AGE_MS : 60_000;
      const ours = /^(ovvi-[0-9a-f]{64}|upload\.\w+)$/.test(name);
      if (ours && !used.has(name) && ageOf(`${folder}/${name}`) > grace) rmSync(`${folder}/${name}`, { force: true });
    }
  }

  private leases(): Lease[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names.flatMap((name) => (ageOf(`${this.folder}/${name}`) < LEASE_MS && this.read(name)) || []);
  }

  private read(name: string): Lease | undefined {
    try {
      return v.parse(Lease, JSON.parse(readFileSync(`${this.folder}/${name}`, "utf8")));
    } catch {
      return undefined;
    }
  }
}

function ageOf(path: string): number {
  return Date.now() - (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
}

/** Empty when there is no such process. A container often has no `ps`, and macOS has no `/proc`. */
function commandOf(pid: number): string {
  try {
    if (process.platform === "linux") return readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
    return Bun.spawnSync(["/bin/ps", "-ww", "-o", "args=", "-p", String(pid)]).stdout.toString();
  } catch {
    return "";
  }
}
