import type { Database } from "bun:sqlite";

export interface MachineRecord {
  id: string;
  name: string;
  target: string | null;
  via: string | null;
  /** The ovvi binary that the person chose for this machine. */
  binary: string | null;
}

export class MachineRecords {
  constructor(private readonly database: Database) {}

  /** Returns the machines in the order that they were added. */
  all(): MachineRecord[] {
    return this.database
      .query<MachineRecord, []>("SELECT id, name, target, via, binary FROM machines ORDER BY rowid")
      .all();
  }

  add(record: MachineRecord): void {
    this.database
      .query("INSERT INTO machines (id, name, target, via, binary) VALUES ($id, $name, $target, $via, $binary)")
      .run({ ...record });
  }

  rename(id: string, name: string): void {
    this.database.run("UPDATE machines SET name = ? WHERE id = ?", [name, id]);
  }

  remove(id: string): void {
    this.database.run("DELETE FROM machines WHERE id = ?", [id]);
    for (const table of ["desks", "approvals", "chats", "pending", "ports"])
      this.database.run(`DELETE FROM ${table} WHERE machine = ?`, [id]);
  }
}
