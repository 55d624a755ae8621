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
  "store",
  "left",
  "crash",
] as const;
export type Breach = [check: (typeof CHECKS)[number], detail: string];

/** Times are in milliseconds since 1970. */
const TABLES = {
  runs: "token, command, verb, site, place, ending, code, began, ended, overrun, said",
  /** Each line that reached the clipboard or the notifier, and when the storm saw it. */
  effects: "token, whole, seen",
  /** The listeners' journals, which themselves keep only the latest entries. */
  entries: "listener, seq, id, command, site, outcome, message",
  /** Each question and review that the person was shown. */
  shown: "token, listener, id, site",
  /** The person's answers that a listener accepted. */
  answered: "token",
  /** The person's answers that a `wait` printed. */
  printed: "token",
  /** The person's allows, from just before the click. */
  allowed: "token",
  /** The comments that a listener accepted, and those that reached an agent or are still stored. */
  comments: "text, listener",
  surviving: "text",
  faults: "kind, victim, began, ended",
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
    for (const table of ["runs", "effects", "shown", "answered", "printed", "allowed"])
      this.database.run(`CREATE INDEX ${table}_token ON ${table} (token)`);
  }

  add(table: keyof typeof TABLES, ...values: SQLQueryBindings[]): void {
    this.database.query(`INSERT INTO ${table} VALUES (${values.map(() => "?")})`).run(...values);
  }

  has(table: "answered" | "printed" | "allowed", token: string): boolean {
    return this.rows(`SELECT 1 FROM ${table} WHERE token = ?`, token).length > 0;
  }

  rows<Row>(sql: string, ...values: SQLQueryBindings[]): Row[] {
    return this.database.query(sql).values(...values) as Row[];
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
