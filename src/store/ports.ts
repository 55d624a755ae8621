import type { Database } from "bun:sqlite";

export interface PortRecord {
  machine: string;
  port: number;
  /** This is false once an agent has stopped the forward. The approval stays. */
  wanted: boolean;
}

/** The ports that the person lets each machine forward. */
export class PortRecords {
  constructor(private readonly database: Database) {}

  of(machine: string): PortRecord[] {
    return this.database
      .query<{ port: number; wanted: number }, [string]>("SELECT port, wanted FROM ports WHERE machine = ?")
      .all(machine)
      .map(({ port, wanted }) => ({ machine, port, wanted: wanted === 1 }));
  }

  save({ machine, port, wanted }: PortRecord): void {
    this.database.run("INSERT OR REPLACE INTO ports (machine, port, wanted) VALUES (?, ?, ?)", [machine, port, wanted]);
  }

  /** Whether the machine shared the listener's loopback when that was last checked. */
  sharesLoopback(machine: string): boolean {
    return this.database.query("SELECT 1 FROM settings WHERE name = ?").get(`shared-loopback ${machine}`) !== null;
  }

  setSharesLoopback(machine: string, shares: boolean): void {
    const sql = shares ? "INSERT OR IGNORE INTO settings VALUES (?, '')" : "DELETE FROM settings WHERE name = ?";
    this.database.run(sql, [`shared-loopback ${machine}`]);
  }

  remove(machine: string, port: number): void {
    this.database.run("DELETE FROM ports WHERE machine = ? AND port = ?", [machine, port]);
  }
}
