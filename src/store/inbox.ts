import type { Database } from "bun:sqlite";
import { Changes } from "../async/changes.ts";
import type { Sender } from "./pending.ts";

export const INBOX_ENTRIES = 1000;

/** Its session and pane are where a click leads. */
export interface InboxEntry extends Omit<Sender, "source"> {
  id: number;
  time: string;
  title: string;
  body: string;
}
export class Inbox {
  readonly changes = new Changes();

  constructor(private readonly database: Database) {}

  add(notification: Omit<InboxEntry, "id" | "time">): InboxEntry {
    const entry = { ...notification, time: new Date().toISOString() };
    const { lastInsertRowid } = this.database
      .query(
        `INSERT INTO inbox (time, machineId, machine, session, pane, agent, title, body)
         VALUES ($time, $machineId, $machine, $session, $pane, $agent, $title, $body)`,
      )
      .run(entry);
    const id = Number(lastInsertRowid);
    this.database.run("DELETE FROM inbox WHERE id <= ?", [id - INBOX_ENTRIES]);
    this.changes.announce();
    return { ...entry, id };
  }

  /** The newest entry that the person has seen in a window. */
  lastRead(): number {
    return this.database.query<{ id: number | null }, []>("SELECT max(id) AS id FROM inbox WHERE read").get()?.id ?? 0;
  }

  markRead(id: number): void {
    this.database.run("UPDATE inbox SET read = 1 WHERE id <= ? AND NOT read", [id]);
    this.changes.announce();
  }

  /** Oldest first. */
  latest(count: number): InboxEntry[] {
    return this.database
      .query<InboxEntry, [number]>(
        "SELECT id, time, machineId, machine, session, pane, agent, title, body FROM inbox ORDER BY id DESC LIMIT ?",
      )
      .all(count)
      .reverse();
  }
}
