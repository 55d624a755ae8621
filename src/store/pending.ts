import type { Database } from "bun:sqlite";
import * as v from "valibot";
import { MAILBOXES } from "../protocol/paths.ts";
import { fromJson } from "./json.ts";

/** Who asks, as it was at the time. */
export const Sender = v.object({
  machineId: v.string(),
  /** The machine's name. */
  machine: v.string(),
  session: v.string(),
  pane: v.string(),
  agent: v.nullable(v.string()),
  /** It is in a sandbox. */
  confined: v.optional(v.boolean(), false),
  /** The same in words, for the person. */
  source: v.string(),
});
export type Sender = v.InferOutput<typeof Sender>;

/** Something that waits for the person. Its kind checks the payload and the answer. */
const PendingRecord = v.object({
  id: v.string(),
  time: v.string(),
  ...Sender.entries,
  kind: v.string(),
  payload: v.unknown(),
  /** In milliseconds since 1970. */
  deadline: v.number(),
  /** The request that waits for it, and whether that wants JSON. */
  request: v.object({ mailbox: v.picklist(MAILBOXES), id: v.string(), command: v.string(), json: v.boolean() }),
  /** No process waits for it, and `ovvi wait` collects the answer. */
  detached: v.optional(v.boolean(), false),
  /** Absent while it is open. */
  outcome: v.optional(v.union([v.picklist(["declined", "withdrawn"]), v.object({ answer: v.unknown() })])),
});
export type PendingRecord = v.InferOutput<typeof PendingRecord>;

export class PendingRecords {
  constructor(private readonly database: Database) {}

  /** Oldest first. A damaged row is passed over, and stays in the store. */
  all(): PendingRecord[] {
    const rows = this.database.query<{ contents: string }, []>("SELECT contents FROM pending ORDER BY rowid").all();
    return rows.flatMap(({ contents }) => fromJson(PendingRecord, contents) ?? []);
  }

  add(record: PendingRecord): void {
    this.database.run("INSERT INTO pending (id, machine, contents) VALUES (?, ?, ?)", [
      record.id,
      record.machineId,
      JSON.stringify(record),
    ]);
  }

  /** Adds a record that is missing, as after a full disk. */
  update(record: PendingRecord): void {
    if (!this.database.query("SELECT 1 FROM pending WHERE id = ?").get(record.id)) this.add(record);
    else this.database.run("UPDATE pending SET contents = ? WHERE id = ?", [JSON.stringify(record), record.id]);
  }

  remove(id: string): void {
    this.database.run("DELETE FROM pending WHERE id = ?", [id]);
  }
}
