import type { Database } from "bun:sqlite";
import * as v from "valibot";
import { fromJson } from "./json.ts";
import { Sender } from "./pending.ts";
import type { Writer } from "./writer.ts";

const AgentState = v.picklist(["idle", "working", "needs_you", "done", "failed"]);
export type AgentState = v.InferOutput<typeof AgentState>;

/** An agent as its hooks last reported it. Times are in milliseconds since 1970. */
const AgentRecord = v.object({
  key: v.string(),
  /** The machine's id. */
  machine: v.string(),
  program: v.string(),
  /** The program's name as it is written in a sentence. */
  title: v.string(),
  /** The agent's own id for its session. */
  session: v.string(),
  cwd: v.string(),
  conversation: v.optional(v.string()),
  sender: Sender,
  /** The agent's pane, if it runs in one that ovvi can show. */
  at: v.optional(v.object({ machine: v.string(), session: v.string(), pane: v.string() })),
  /** `start` tells the process from a later one with the same pid. */
  process: v.optional(v.object({ pid: v.number(), start: v.optional(v.string()) })),
  state: AgentState,
  text: v.string(),
  /** The time at which the agent entered its current state. */
  since: v.number(),
  /** The time of the latest news of the agent. */
  updated: v.number(),
  /** Whether the person has seen that the agent is done or has failed. */
  seen: v.boolean(),
  /** Whether the person has been notified of the current state. */
  told: v.boolean(),
  /** The fingerprints of the tool calls for which the agent awaits permission. */
  calls: v.array(v.string()),
});
export type AgentRecord = v.InferOutput<typeof AgentRecord>;

export class AgentRecords {
  constructor(
    private readonly database: Database,
    private readonly writer: Writer,
  ) {}

  all(): AgentRecord[] {
    const rows = this.database.query<{ contents: string }, []>("SELECT contents FROM agents ORDER BY rowid").all();
    return rows.flatMap(({ contents }) => fromJson(AgentRecord, contents) ?? []);
  }

  put(record: AgentRecord): void {
    const sql = "INSERT INTO agents (key, contents) VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET contents = ?2";
    void this.writer.write(`agent ${record.key}`, () => this.database.run(sql, [record.key, JSON.stringify(record)]));
  }

  remove(key: string): void {
    void this.writer.write(`agent ${key}`, () => this.database.run("DELETE FROM agents WHERE key = ?", [key]));
  }
}
