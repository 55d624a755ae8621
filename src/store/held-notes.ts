import type { Database } from "bun:sqlite";

/** The notifications that wait for their rate limit, as JSON, so that a restart does not silence them. */
export class HeldNotes {
  constructor(private readonly database: Database) {}

  /** Oldest first. */
  all(): { id: number; contents: string }[] {
    return this.database.query<{ id: number; contents: string }, []>("SELECT * FROM held_notes ORDER BY id").all();
  }

  add(contents: string): number {
    return Number(this.database.run("INSERT INTO held_notes (contents) VALUES (?)", [contents]).lastInsertRowid);
  }

  remove(id: number): void {
    this.database.run("DELETE FROM held_notes WHERE id = ?", [id]);
  }
}
