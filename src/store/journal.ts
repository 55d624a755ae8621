import type { Database } from "bun:sqlite";
import * as v from "valibot";
import { Changes } from "../async/changes.ts";

export const JOURNAL_ENTRIES = 20_000;
const TRIM_EVERY = 100;

/** One request or refusal. It holds the command's name, and never its input. */
export const JournalEntry = v.object({
  seq: v.number(),
  time: v.string(),
  id: v.nullable(v.string()),
  machine: v.string(),
  session: v.string(),
  pane: v.string(),
  command: v.string(),
  /** The outcome is `ok` or an error code. */
  outcome: v.string(),
  message: v.nullable(v.string()),
  ms: v.number(),
});
export type JournalEntry = v.InferOutput<typeof JournalEntry>;
export type NewJournalEntry = Omit<JournalEntry, "seq" | "time">;

export class Journal {
  readonly changes = new Changes();

  constructor(private readonly database: Database) {}

  record(fields: NewJournalEntry): JournalEntry {
    const entry = { ...fields, time: new Date().toISOString() };
    // The transaction keeps a write that fails and is retried from adding the entry twice.
    const seq = this.database.transaction(() => {
      const { lastInsertRowid } = this.database
        .query(
          `INSERT INTO journal (time, id, machine, session, pane, command, outcome, message, ms)
           VALUES ($time, $id, $machine, $session, $pane, $command, $outcome, $message, $ms)`,
        )
        .run(entry);
      const seq = Number(lastInsertRowid);
      if (seq % TRIM_EVERY === 0) this.database.run("DELETE FROM journal WHERE seq <= ?", [seq - JOURNAL_ENTRIES]);
      return seq;
    })();
    this.changes.announce();
    return { ...entry, seq };
  }

  has(id: string): boolean {
    return this.database.query("SELECT 1 FROM journal WHERE id = ? ORDER BY seq DESC LIMIT 1").get(id) !== null;
  }

  from(from: number, count: number): JournalEntry[] {
    return this.database
      .query<JournalEntry, [number, number]>("SELECT * FROM journal WHERE seq >= ? ORDER BY seq LIMIT ?")
      .all(from, count);
  }

  /** Returns the number that the next entry will get. */
  next(): number {
    return (
      (this.database.query<{ last: number | null }, []>("SELECT max(seq) AS last FROM journal").get()?.last ?? 0) + 1
    );
  }
}
