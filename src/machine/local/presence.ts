import { existsSync, mkdirSync } from "node:fs";
import { pause } from "../../async/abort.ts";
import { removeFile } from "../../client/files.ts";
import { hostName } from "../../client/host.ts";
import { readIfFresh, readPresence } from "../../client/presence.ts";
import { deskFolder, presenceFolder } from "../../protocol/paths.ts";
import { type Presence, presenceFileName } from "../../protocol/presence.ts";
import { replaceFile } from "./replace.ts";

const LOOK_MS = 1000;

/** One listener's presence file on this machine. */
export class PresenceFile {
  private name?: string;
  private written?: Presence;

  constructor(
    private readonly home: string,
    private readonly listener: string,
  ) {}

  write(presence: Presence): void {
    const name = presenceFileName(hostName(), this.listener);
    if (name !== this.name) this.remove();
    this.name = name;
    this.written = presence;
    mkdirSync(presenceFolder(this.home), { recursive: true, mode: 0o700 });
    replaceFile(`${presenceFolder(this.home)}/${name}`, `${JSON.stringify(presence)}\n`);
    this.markDesk(presence.desk);
  }

  /** Renames the presence file if the host name has changed, as a laptop's does with its network. */
  followHostName(): void {
    if (this.name !== presenceFileName(hostName(), this.listener)) this.restore();
  }

  /** Writes the presence file again, such as after someone has cleared the cache. */
  restore(): void {
    if (this.name && this.written) this.write(this.written);
  }

  /** Reads this listener's presence file from disk, whichever of its processes wrote it. */
  own(): Presence | undefined {
    return readIfFresh(this.home, `${presenceFolder(this.home)}/${presenceFileName(hostName(), this.listener)}`);
  }

  others(host = hostName()): Presence[] {
    return readPresence(this.home, host, presenceFileName(host, this.listener));
  }

  async *watchOthers(signal: AbortSignal): AsyncGenerator<Presence[]> {
    let last: Presence[] | undefined;
    do {
      const others = this.others();
      if (!Bun.deepEquals(others, last)) yield others;
      last = others;
    } while (await pause(LOOK_MS, signal));
  }

  leave(): Presence[] {
    this.remove();
    return this.others();
  }

  private markDesk(serves: boolean): void {
    const mark = `${deskFolder(this.home)}/${this.listener}`;
    if (serves === existsSync(mark)) return;
    mkdirSync(deskFolder(this.home), { recursive: true, mode: 0o700 });
    if (serves) replaceFile(mark, "");
    else removeFile(mark);
  }

  private remove(): void {
    if (this.name) removeFile(`${presenceFolder(this.home)}/${this.name}`);
    this.name = undefined;
  }
}
