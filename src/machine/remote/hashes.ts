import { createReadStream, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { stateFolder } from "../../config/folders.ts";
import type { Environment } from "../../protocol/paths.ts";

/** Caches the hashes of binaries. A hash takes a quarter of a second, so it is kept on disk until its file changes. */
export class Hashes {
  private readonly known = new Map<string, { stamp: string; sha256: Promise<string> }>();

  constructor(private readonly env: Environment) {}

  of(path: string): Promise<string> {
    const stamp = stampOf(path);
    const known = this.known.get(path);
    if (known?.stamp === stamp) return known.sha256;
    const sha256 = this.find(path, stamp);
    this.known.set(path, { stamp, sha256 });
    sha256.catch(() => this.known.delete(path));
    return sha256;
  }

  /** Saves the hash for later processes. */
  keep(path: string, sha256: string, stamp = stampOf(path)): void {
    try {
      mkdirSync(this.folder(), { recursive: true, mode: 0o700 });
      writeFileSync(this.fileFor(path), `${sha256} ${stamp}\n`);
    } catch {
      // The next process will hash the file again.
    }
  }

  private async find(path: string, stamp: string): Promise<string> {
    const kept = this.kept(path, stamp);
    if (kept) return kept;
    const sha256 = await sha256Of(path);
    this.keep(path, sha256, stamp);
    return sha256;
  }

  private kept(path: string, stamp: string): string | undefined {
    try {
      const [, sha256, keptStamp] = /^([0-9a-f]{64}) (.*)\n$/.exec(readFileSync(this.fileFor(path), "utf8")) ?? [];
      return keptStamp === stamp ? sha256 : undefined;
    } catch {
      return undefined;
    }
  }

  private folder(): string {
    return `${stateFolder(this.env)}/hashes`;
  }

  private fileFor(path: string): string {
    return `${this.folder()}/${Bun.hash(path).toString(16)}`;
  }
}

/** Returns text that changes with the file. It uses ctime, because a copy can keep a file's size and mtime. */
function stampOf(path: string): string {
  const { ino, size, ctimeNs } = statSync(path, { bigint: true });
  return `${ino} ${size} ${ctimeNs}`;
}

export async function sha256Of(path: string): Promise<string> {
  const hasher = new Bun.CryptoHasher("sha256");
  for await (const chunk of createReadStream(path, { highWaterMark: 256 * 1024 })) hasher.update(chunk);
  return hasher.digest("hex");
}
