import type { Database } from "bun:sqlite";
import * as v from "valibot";
import { AGENT_STATES } from "../protocol/agent-state.ts";
import { fromJson } from "./json.ts";
import { Sender } from "./pending.ts";
import type { Writer } from "./writer.ts";

/** What the hooks of an agent say of it. A line that restores a lost log holds the same fields. */
export const AgentFacts = v.object({
  program: v.string(),
  /** The agent's own id for its session. */
  session: v.string(),
  cwd: v.string(),
  conversation: v.optional(v.string()),
  ring: v.optional(v.record(v.string(), v.optional(v.string()))),
  /** `start` tells the process from a later one with the same pid. */
  process: v.optional(
    v.object({ pid: v.pipe(v.number(), v.safeInteger(), v.minValue(2)), start: v.optional(v.string()) }),
  ),
  /** The agent has no terminal of its own. */
  headless: v.optional(v.boolean()),
  state: v.picklist(AGENT_STATES),
  text: v.string(),
  /** The time at which the agent entered its state, in milliseconds since 1970. */
  since: v.number(),
  /** Whether the person has seen that the agent is done or has failed. */
  seen: v.boolean(),
  /** How many tasks go on in the background of a turn that has ended. */
  background: v.optional(v.number()),
  /** The agent counts as working only for the sake of such a task, so it takes prompts. */
  paused: v.optional(v.boolean()),
  firstPrompt: v.optional(v.string()),
  /** How many tokens fit in the model's context. */
  contextSize: v.optional(v.number()),
});
export type AgentFacts = v.InferOutput<typeof AgentFacts>;

const words = v.optional(v.string());
/** `title` is the program's own, and `given` is the person's. */
const Description = v.object({ title: words, given: words, repository: words, branch: words });
export type Description = v.InferOutput<typeof Description>;

/** An agent as this listener last read it from its machine, which holds the truth. */
const AgentRecord = v.object({
  ...AgentFacts.entries,
  key: v.string(),
  /** The machine's id. */
  machine: v.string(),
  sender: Sender,
  /** The agent's pane, if it runs in one that ovvi can show. */
  at: v.optional(v.object({ machine: v.string(), session: v.string(), pane: v.string() })),
  /** The time of the latest news of the agent. */
  updated: v.number(),
  /** The id of the line that began the agent's state. */
  happening: v.optional(v.string()),
  /** Which making of the machine's folder held the log. A log that is missing from another making was lost. */
  folder: v.optional(v.string()),
  description: v.optional(Description),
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
