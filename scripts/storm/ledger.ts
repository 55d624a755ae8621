import { Database, type SQLQueryBindings } from "bun:sqlite";
import { mkdtempSync, rmSync } from "node:fs";

export const CHECKS = [
  "ran twice",
  "never ran",
  "ran after its caller gave up",
  "an allow that nobody gave",
  "bad ending",
  "wrong answer",
  "lost answer",
  "a draft or comment lost",
  "a message twice",
  "a message lost",
  "a message to another agent",
  "a verdict for another review",
  "listeners disagree",
  "a hook's event missing",
  "a forward's bytes wrong",
  "failed with no cause",
  "store",
  "left",
  "crash",
] as const;
export type Breach = [check: (typeof CHECKS)[number], detail: string];

/** Times are in milliseconds since 1970. */
const TABLES = {
  /** Only a call that the person makes has a `listener`. */
  runs: "token, command, verb, site, place, listener, ending, code, began, ended, overrun, said",
  /** Each line that reached the clipboard or the notifier, and when the storm saw it. */
  effects: "token, whole, seen",
  /** The listeners' journals, which themselves keep only the latest entries. */
  entries: "listener, seq, id, command, site, outcome, message",
  /** Each question and review that the person was shown. */
  shown: "token, listener, id, site",
  /** The person's clicks. The listener said that each was `given`, `kept` or `refused`. */
  answers: "token, kind, listener, words, fate",
  /** The person's answers that a `wait` or a hook printed. */
  printed: "token, words",
  /** The two reviews in one repository that the person read together. */
  pairs: "tokens",
  /** The person's allows, from just before the click. */
  allowed: "token",
  /** The comments that a listener accepted, and those that reached an agent or are still stored. */
  comments: "text, listener",
  surviving: "text, token",
  /** The person's messages, each `stored`, `refused` or `doubtful`, and the prompts that the agents got. */
  sent: "token, agent, listener, fate",
  heard: "token, agent, whole",
  /** The messages that a window listed at the end. */
  listed: "token, state, why",
  killed: "agent",
  /** The hooks whose event both listeners showed. */
  arrived: "token",
  /** The replies that came whole through a forward. */
  carried: "token, bytes",
  /** A fault names the listener, machine or call that it struck. It is `mended` once the window shows no trace of it. */
  faults: "kind, listener, site, token, began, ended, mended",
  findings: "name, detail",
};

/** All that happened, on disk, so that memory stays flat and a finding can be traced afterwards. */
export class Ledger {
  readonly folder = mkdtempSync("/tmp/ovvi-storm-");
  /** Whether the folder outlasts the storm. */
  kept = false;
  private readonly database = new Database(`${this.folder}/ledger.sqlite`);

  constructor(private readonly onFinding?: (breach: Breach) => void) {
    this.database.run("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF");
    for (const [table, columns] of Object.entries(TABLES)) this.database.run(`CREATE TABLE ${table} (${columns})`);
    for (const table of ["runs", "effects", "shown", "answers", "printed", "allowed", "sent", "heard"])
      this.database.run(`CREATE INDEX ${table}_token ON ${table} (token)`);
  }

  add(table: keyof typeof TABLES, ...values: SQLQueryBindings[]): void {
    this.database.query(`INSERT INTO ${table} VALUES (${values.map(() => "?")})`).run(...values);
  }

  has(table: "answers" | "allowed", token: string): boolean {
    return this.rows(`SELECT 1 FROM ${table} WHERE token = ?`, token).length > 0;
  }

  rows<Row>(sql: string, ...values: SQLQueryBindings[]): Row[] {
    return this.database.query(sql).values(...values) as Row[];
  }

  number(sql: string, ...values: SQLQueryBindings[]): number {
    return this.rows<[number | null]>(sql, ...values)[0]?.[0] ?? 0;
  }

  find(...breach: Breach): void {
    this.kept = true;
    this.add("findings", ...breach);
    this.onFinding?.(breach);
  }

  [Symbol.dispose](): void {
    this.database.close();
    if (!this.kept) rmSync(this.folder, { recursive: true });
  }
}
