import type { Database } from "bun:sqlite";
import * as v from "valibot";
import { fromJson } from "./json.ts";
import type { Writer } from "./writer.ts";

/** The keys of what waits for the person and has been pushed, so that a restart does not push it again. */
export class PushedKeys {
  constructor(
    private readonly database: Database,
    private readonly writer: Writer,
  ) {}

  read(): string[] {
    const row = this.database.query<{ value: string }, []>("SELECT value FROM settings WHERE name = 'pushed'").get();
    return (row && fromJson(v.array(v.string()), row.value)) ?? [];
  }

  write(keys: readonly string[]): void {
    const sql = "INSERT OR REPLACE INTO settings (name, value) VALUES ('pushed', ?)";
    void this.writer.write("what has been pushed", () => this.database.run(sql, [JSON.stringify(keys)]));
  }
}
