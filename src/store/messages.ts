import type { Database } from "bun:sqlite";
import * as v from "valibot";
import { fromJson } from "./json.ts";
import type { Writer } from "./writer.ts";

const UnsentMessage = v.object({
  id: v.string(),
  /** The machine's id. */
  machine: v.string(),
  time: v.number(),
  /** The listener has begun to give it to the machine, which may therefore have it. */
  tried: v.boolean(),
  /** The message, as its machine takes it. */
  message: v.unknown(),
});
export type UnsentMessage = v.InferOutput<typeof UnsentMessage>;

/** The person's messages that their agent's machine has not yet taken. */
export class UnsentMessages {
  constructor(
    private readonly database: Database,
    private readonly writer: Writer,
  ) {}

  /** Returns the records, oldest first. */
  all(): UnsentMessage[] {
    const rows = this.database.query<{ contents: string }, []>("SELECT contents FROM messages ORDER BY rowid").all();
    return rows.flatMap(({ contents }) => fromJson(UnsentMessage, contents) ?? []);
  }

  put(record: UnsentMessage): void {
    const sql = "INSERT INTO messages (id, contents) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET contents = ?2";
    this.database.run(sql, [record.id, JSON.stringify(record)]);
  }

  remove(id: string): void {
    void this.writer.write(`message ${id}`, () => this.database.run("DELETE FROM messages WHERE id = ?", [id]));
  }
}
