import type { Database } from "bun:sqlite";
import { Changes } from "../async/changes.ts";
import type { Sender } from "./pending.ts";

const INBOX_ENTRIES = 1000;

/** Its session and pane are where a click leads. */
export interface InboxEntry extends Omit<Sender, "source" | "confined"> {
  id: number;
  time: string;
  /** Who sent it, in words. Null in an entry from before ovvi kept that. */
  source: string | null;
  title: string;
  body: string;
}

export interface NewInboxEntry extends Omit<InboxEntry, "id">, Pick<Sender, "confined"> {
  /** The id of its request, if a restart could run that again. */
  request: string | null;
}

const FIELDS = "id, time, machineId, machine, session, pane, agent, source, title, body";
/** A machine's sandboxes have a share of their own, beside the machine's. */
const SHARE = "machineId, confined";

export class Inbox {
  readonly changes = new Changes();

  constructor(private readonly database: Database) {}

  /** Gives its id. In a full inbox, the oldest entry of the largest share makes way, so that a flood erases only its own. */
  add(entry: NewInboxEntry): number {
    const id = this.database.transaction(() => {
      const { lastInsertRowid } = this.database
        .query(
          `INSERT INTO inbox (time, machineId, machine, session, pane, agent, source, title, body, confined, request)
           VALUES ($time, $machineId, $machine, $session, $pane, $agent, $source, $title, $body, $confined, $request)`,
        )
        .run({ ...entry });
      this.database.run(
        `DELETE FROM inbox WHERE (SELECT count(*) FROM inbox) > ${INBOX_ENTRIES}
         AND id = (SELECT min(id) FROM inbox GROUP BY ${SHARE} ORDER BY count(*) DESC LIMIT 1)`,
      );
      return Number(lastInsertRowid);
    })();
    this.changes.announce();
    return id;
  }

  hasRequest(machineId: string, request: string): boolean {
    return (
      this.database.query("SELECT 1 FROM inbox WHERE machineId = ? AND request = ?").get(machineId, request) !== null
    );
  }

  /** The ids of those that the person has not seen in a window. */
  unread(): Set<number> {
    return new Set(
      this.database
        .query<{ id: number }, []>("SELECT id FROM inbox WHERE NOT read")
        .all()
        .map(({ id }) => id),
    );
  }

  markRead(first: number, last: number): void {
    this.database.run("UPDATE inbox SET read = 1 WHERE id BETWEEN ? AND ? AND NOT read", [first, last]);
    this.changes.announce();
  }

  /** Up to the newest that the person has been shown, so that one that arrives meanwhile stays. */
  clear(last: number): void {
    this.database.run("DELETE FROM inbox WHERE id <= ?", [last]);
    this.changes.announce();
  }

  /** Oldest first. */
  all(): InboxEntry[] {
    return this.database.query<InboxEntry, []>(`SELECT ${FIELDS} FROM inbox ORDER BY id`).all();
  }

  /** The newest of each share in turn, oldest first. */
  latest(count: number): InboxEntry[] {
    return this.database
      .query<InboxEntry, [number]>(
        `SELECT ${FIELDS} FROM inbox WHERE id IN (
           SELECT id FROM inbox ORDER BY row_number() OVER (PARTITION BY ${SHARE} ORDER BY id DESC), id DESC LIMIT ?
         ) ORDER BY id`,
      )
      .all(count);
  }
}
