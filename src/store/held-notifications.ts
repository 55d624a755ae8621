import type { Database } from "bun:sqlite";
import type { Writer } from "./writer.ts";

/** The notifications that wait for their rate limit, as JSON, so that a restart does not silence them. */
export class HeldNotifications {
  /** Ids are assigned here and not by SQLite, because the write may succeed only later. */
  private lastId?: number;

  constructor(
    private readonly database: Database,
    private readonly writer: Writer,
  ) {}

  all(): { id: number; contents: string }[] {
    return this.database.query<{ id: number; contents: string }, []>("SELECT * FROM held_notes ORDER BY id").all();
  }

  add(contents: string): number {
    const id = (this.lastId ?? this.all().at(-1)?.id ?? 0) + 1;
    this.lastId = id;
    const sql = "INSERT INTO held_notes (id, contents) VALUES (?, ?)";
    void this.writer.write(`held notification ${id}`, () => this.database.run(sql, [id, contents]));
    return id;
  }

  remove(id: number): void {
    const sql = "DELETE FROM held_notes WHERE id = ?";
    void this.writer.write(`held notification ${id}`, () => this.database.run(sql, [id]));
  }
}
