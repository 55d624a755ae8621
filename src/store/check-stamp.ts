import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";

const WEEK_MS = 7 * 24 * 3_600_000;

/**
 * Spares a listener's start the reading of every page of its store. The pages are still checked after a crash, after
 * anything else has changed the file, and at the first start of each week, since a disk can spoil a file unnoticed.
 */
export class CheckStamp {
  private readonly path: string;
  private readonly week: number;

  constructor(
    private readonly store: string,
    now: number,
  ) {
    this.path = `${store}.checked`;
    this.week = Math.floor(now / WEEK_MS);
  }

  /** Removes the stamp, and returns whether it was for the store as that is now. */
  take(): boolean {
    const holds = existsSync(this.path) && readFileSync(this.path, "utf8") === this.text();
    rmSync(this.path, { force: true });
    return holds;
  }

  /** Stamps a store that has just been closed. */
  leave(): void {
    try {
      writeFileSync(this.path, this.text());
    } catch {
      // On a full disk, the next start checks the pages.
    }
  }

  private text(): string {
    const { ino, size, ctimeNs } = statSync(this.store, { bigint: true });
    return `${this.week} ${ino} ${size} ${ctimeNs}`;
  }
}
