import type { Database } from "bun:sqlite";

/** The tabs and cards of each machine's desk, as JSON. */
export class Desks {
  constructor(private readonly database: Database) {}

  read(machine: string): string | undefined {
    return this.database
      .query<{ contents: string }, [string]>("SELECT contents FROM desks WHERE machine = ?")
      .get(machine)?.contents;
  }

  write(machine: string, contents: string): void {
    this.database.run("INSERT OR REPLACE INTO desks (machine, contents) VALUES (?, ?)", [machine, contents]);
  }
}
