import type { Database } from "bun:sqlite";
import * as v from "valibot";
import { MAILBOXES } from "../protocol/paths.ts";
import { fromJson } from "./json.ts";
import type { Writer } from "./writer.ts";

/** The sender of a request, as it was when the request was made. */
export const Sender = v.object({
  machineId: v.string(),
  /** The machine's name. */
  machine: v.string(),
  session: v.string(),
  pane: v.string(),
  /** The agent's program, and its id if the agent is known. */
  agent: v.nullable(v.string()),
  agentId: v.optional(v.string()),
  /** Whether the sender is in a sandbox. */
  confined: v.optional(v.boolean(), false),
  /** The sender in words, for the person to read. */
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
  /** The time at which the item expires, in milliseconds since 1970. */
  deadline: v.number(),
  /** The request that waits for the answer. `json` says whether its caller wants JSON. */
  request: v.object({ mailbox: v.picklist(MAILBOXES), id: v.string(), command: v.string(), json: v.boolean() }),
  /** Whether the item is detached: no process waits for it, and `ovvi wait` collects the answer. */
  detached: v.optional(v.boolean(), false),
  /** The request waited in the mailbox for a listener. */
  late: v.optional(v.boolean()),
  /** This listener took the request. */
  taken: v.optional(v.boolean()),
  /** The outcome is absent while the item is open. */
  outcome: v.optional(v.union([v.picklist(["declined", "withdrawn"]), v.object({ answer: v.unknown() })])),
});
export type PendingRecord = v.InferOutput<typeof PendingRecord>;

export class PendingRecords {
  constructor(
    private readonly database: Database,
    private readonly writer: Writer,
  ) {}

  /** Returns the records, oldest first. A damaged row is skipped, and stays in the store. */
  all(): PendingRecord[] {
    const rows = this.database.query<{ contents: string }, []>("SELECT contents FROM pending ORDER BY rowid").all();
    return rows.flatMap(({ contents }) => fromJson(PendingRecord, contents) ?? []);
  }

  put(record: PendingRecord): void {
    const sql =
      "INSERT INTO pending (id, machine, contents) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET machine = ?2, contents = ?3";
    const row = [record.id, record.machineId, JSON.stringify(record)];
    void this.writer.write(`pending item ${record.id}`, () => this.database.run(sql, row));
  }

  remove(id: string): void {
    void this.writer.write(`pending item ${id}`, () => this.database.run("DELETE FROM pending WHERE id = ?", [id]));
  }
}
