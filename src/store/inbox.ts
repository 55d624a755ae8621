import type { Database } from "bun:sqlite";
import { Changes } from "../async/changes.ts";
import type { Sender } from "./pending.ts";

const INBOX_ENTRIES = 1000;

/** A notification in the inbox. A click on it leads to its session and pane. */
export interface InboxEntry extends Omit<Sender, "source" | "confined" | "agentId"> {
  id: number;
  time: string;
  /** The sender, in words. It is null in an entry from before ovvi stored senders. */
  source: string | null;
  title: string;
  body: string;
}

export interface NewInboxEntry extends Omit<InboxEntry, "id">, Pick<Sender, "confined" | "agentId"> {
  /** The id of the request that made the entry, if a restart could run that request again. */
  request: string | null;
}

const FIELDS = "id, time, machineId, machine, session, pane, agent, source, title, body";
/** These columns divide the inbox into shares: one for each machine, and one for each machine's sandboxes. */
const SHARE = "machineId, confined";

export class Inbox {
  readonly changes = new Changes();

  constructor(private readonly database: Database) {}

  /** Returns the new id. A full inbox drops the oldest entry of its largest share, so a flood erases only itself. */
  add(entry: NewInboxEntry): number {
    const id = this.database.transaction(() => {
      const { lastInsertRowid } = this.database
        .query(
          `INSERT INTO inbox (time, machineId, machine, session, pane, agent, source, title, body, confined, request, agentId)
           VALUES ($time, $machineId, $machine, $session, $pane, $agent, $source, $title, $body, $confined, $request, $agentId)`,
        )
        .run({ ...entry, agentId: entry.agentId ?? null });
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

  /** Returns the ids of the entries that the person has not seen in a window. */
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

  /** `last` is the newest entry that the person was shown, so an entry that arrives meanwhile stays. */
  clear(last: number): void {
    this.database.run("DELETE FROM inbox WHERE id <= ?", [last]);
    this.changes.announce();
  }

  all(): InboxEntry[] {
    return this.database.query<InboxEntry, []>(`SELECT ${FIELDS} FROM inbox ORDER BY id`).all();
  }

  /** Picks `count` entries by taking the newest of each share in turn, and returns them oldest first. */
  latest(count: number): (InboxEntry & { agentId: string | null })[] {
    return this.database
      .query<InboxEntry & { agentId: string | null }, [number]>(
        `SELECT ${FIELDS}, agentId FROM inbox WHERE id IN (
           SELECT id FROM inbox ORDER BY row_number() OVER (PARTITION BY ${SHARE} ORDER BY id DESC), id DESC LIMIT ?
         ) ORDER BY id`,
      )
      .all(count);
  }
}
