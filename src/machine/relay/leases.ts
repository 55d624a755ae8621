import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename } from "node:path";
import * as v from "valibot";
import { removeFile } from "../../client/files.ts";
import { hostId, hostName } from "../../client/host.ts";
import { isThisHost } from "../../client/posted.ts";
import { readIfFresh } from "../../client/presence.ts";
import { SWEEP_AGE_MS } from "../../protocol/limits.ts";
import { binFolder, cacheFolder, presenceFolder } from "../../protocol/paths.ts";
import { presenceFileName } from "../../protocol/presence.ts";
import { UPLOADED } from "../local/cache-layout.ts";
import { replaceFile } from "../local/replace.ts";
import { commandLine, runningPrograms } from "./processes.ts";

/** A listener that has not connected for this long loses its hold on its binary, and uploads it again if it returns. */
const LEASE_MS = 90 * 24 * 3_600_000;

const Lease = v.object({
  pid: v.pipe(v.number(), v.integer(), v.minValue(2)),
  machine: v.string(),
  binary: v.string(),
  host_id: v.optional(v.string()),
});
type Lease = v.InferOutput<typeof Lease>;

export function leaseFolder(home: string): string {
  return `${cacheFolder(home)}/relays`;
}

/** Records which listeners use this home. Each has a file that names its relay and binary, and outlasts the relay. */
export class RelayLeases {
  private readonly folder: string;
  private readonly name: string;

  constructor(
    private readonly home: string,
    private readonly listener: string,
  ) {
    this.folder = leaseFolder(home);
    this.name = presenceFileName(hostName(), listener);
  }

  /** Returns the lease of this listener's earlier relay, if that still runs, as it can after a link dies silently. */
  earlier(): Lease | undefined {
    const lease = this.read(this.name);
    return lease && lease.pid !== process.pid && commandLine(lease.pid).includes(` relay ${this.listener}`)
      ? lease
      : undefined;
  }

  claim(machine: string, executable: string): void {
    const earlier = this.earlier();
    // The earlier relay may be frozen, and on a gentler signal it would remove the presence file that is now ours.
    if (earlier) process.kill(earlier.pid, "SIGKILL");
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const lease: Lease = { pid: process.pid, machine, binary: basename(executable), host_id: hostId() };
    replaceFile(`${this.folder}/${this.name}`, JSON.stringify(lease));
  }

  /** Removes this listener's leases. Returns whether another listener still has a lease or a presence file here. */
  release(): boolean {
    // This includes the leases that were taken under this host's former names.
    for (const name of namesIn(this.folder).filter((name) => name.endsWith(`.${this.listener}`))) {
      const owner = { host: name.slice(0, name.lastIndexOf(".")), host_id: this.read(name)?.host_id };
      if (name === this.name || isThisHost(this.home, owner)) removeFile(`${this.folder}/${name}`);
    }
    const folder = presenceFolder(this.home);
    const present = namesIn(folder).some((name) => name !== this.name && readIfFresh(this.home, `${folder}/${name}`));
    return present || this.leases().length > 0;
  }

  /** Removes the uploaded binaries that no lease, link or process uses, and uploads that were cut off. */
  prune(): void {
    const folder = binFolder(this.home);
    const current = existsSync(`${folder}/current`) ? basename(realpathSync(`${folder}/current`)) : "";
    const used = new Set([current, ...runningPrograms(), ...this.leases().map((lease) => lease.binary)]);
    for (const name of namesIn(folder)) {
      // A new file may be another listener's, between its upload and its first lease.
      const grace = name.startsWith("upload.") ? SWEEP_AGE_MS : 60_000;
      if (UPLOADED.test(name) && !used.has(name) && ageOf(`${folder}/${name}`) > grace) removeFile(`${folder}/${name}`);
    }
  }

  private leases(): Lease[] {
    return namesIn(this.folder).flatMap(
      (name) => (ageOf(`${this.folder}/${name}`) < LEASE_MS && this.read(name)) || [],
    );
  }

  private read(name: string): Lease | undefined {
    try {
      return v.parse(Lease, JSON.parse(readFileSync(`${this.folder}/${name}`, "utf8")));
    } catch {
      return undefined;
    }
  }
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

function ageOf(path: string): number {
  return Date.now() - (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
}
