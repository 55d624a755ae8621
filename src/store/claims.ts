import type { Database } from "bun:sqlite";
import type { Writer } from "./writer.ts";

/** Nothing older than a day is announced. */
const KEPT_MS = 2 * 24 * 3_600_000;

/** The claims that are known to be finished, in case their machine forgets them or never heard. */
export class FinishedClaims {
  constructor(
    private readonly database: Database,
    private readonly writer: Writer,
  ) {}

  has(machine: string, key: string): boolean {
    return this.database.query("SELECT 1 FROM claims WHERE machine = ? AND key = ?").get(machine, key) !== null;
  }

  add(machine: string, key: string): void {
    // All claims have one subject, so that a disk that stays full cannot fill the memory too.
    void this.writer.write("what has been announced", () => {
      this.database.run("INSERT OR IGNORE INTO claims (machine, key, time) VALUES (?, ?, ?)", [
        machine,
        key,
        Date.now(),
      ]);
      this.database.run("DELETE FROM claims WHERE time < ?", [Date.now() - KEPT_MS]);
    });
  }
}
