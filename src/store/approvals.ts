import type { Database } from "bun:sqlite";
import { Changes } from "../async/changes.ts";

/** The origins that the person lets each machine's cards load. */
export class Approvals {
  readonly changes = new Changes();

  constructor(private readonly database: Database) {}

  has(machine: string, origin: string): boolean {
    return (
      this.database.query("SELECT 1 FROM approvals WHERE machine = ? AND origin = ?").get(machine, origin) !== null
    );
  }

  add(machine: string, origin: string): void {
    this.database.run("INSERT OR IGNORE INTO approvals (machine, origin) VALUES (?, ?)", [machine, origin]);
    this.changes.announce();
  }

  remove(machine: string, origin: string): void {
    this.database.run("DELETE FROM approvals WHERE machine = ? AND origin = ?", [machine, origin]);
    this.changes.announce();
  }
}
