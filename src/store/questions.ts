import type { Database } from "bun:sqlite";
import { Changes } from "../async/changes.ts";
import type { MailboxName } from "../protocol/paths.ts";

export interface Question {
  /** That of its request. */
  id: string;
  time: string;
  machineId: string;
  /** The machine's name at the time. */
  machine: string;
  session: string;
  pane: string;
  agent: string | null;
  /** Who asks, in words. */
  source: string;
  question: string;
  choices: string[];
  /** Whether any text will do. */
  text: boolean;
  /** In milliseconds since 1970. */
  deadline: number;
  /** Where the answer goes, and in which form. */
  reply: { mailbox: MailboxName; json: boolean };
  /** Absent while it is open. */
  outcome?: { answer: string } | "declined" | "withdrawn";
}

/** Each stays until its answer is in the asker's mailbox, so that neither a restart nor a dead link loses one. */
export class Questions {
  readonly changes = new Changes();

  constructor(private readonly database: Database) {}

  /** Oldest first. */
  all(): Question[] {
    const rows = this.database.query<{ contents: string }, []>("SELECT contents FROM questions ORDER BY rowid").all();
    return rows.map(({ contents }) => JSON.parse(contents));
  }

  open(): Question[] {
    return this.all().filter(({ outcome, deadline }) => outcome === undefined && deadline > Date.now());
  }

  get(id: string): Question | undefined {
    const row = this.database
      .query<{ contents: string }, [string]>("SELECT contents FROM questions WHERE id = ?")
      .get(id);
    return row ? JSON.parse(row.contents) : undefined;
  }

  put(question: Question): void {
    this.database.run(
      "INSERT INTO questions (id, machine, contents) VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET contents = excluded.contents",
      [question.id, question.machineId, JSON.stringify(question)],
    );
    this.changes.announce();
  }

  remove(id: string): void {
    this.database.run("DELETE FROM questions WHERE id = ?", [id]);
  }
}
