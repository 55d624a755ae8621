import type { Database } from "bun:sqlite";

/** Pairing a browser again leaves its earlier credential here, so the oldest make way. */
const MAX_CREDENTIALS = 100;

/** The hashes of the paired windows' credentials. */
export class Credentials {
  constructor(private readonly database: Database) {}

  add(hash: string): void {
    const { lastInsertRowid } = this.database.run("INSERT INTO credentials (hash) VALUES (?)", [hash]);
    this.database.run("DELETE FROM credentials WHERE id <= ?", [Number(lastInsertRowid) - MAX_CREDENTIALS]);
  }

  has(hash: string): boolean {
    return this.database.query("SELECT 1 FROM credentials WHERE hash = ?").get(hash) !== null;
  }

  any(): boolean {
    return this.database.query("SELECT 1 FROM credentials").get() !== null;
  }

  clear(): void {
    this.database.run("DELETE FROM credentials");
  }
}
