import type { Database } from "bun:sqlite";
import type { Writer } from "./writer.ts";

export type ChatView = "chat" | "tui";

/** An agent that has the chat view. It is known by its terminal, whose id stays when the pane moves. */
export interface ChatRecord {
  machine: string;
  session: string;
  terminal: string;
  agent: string;
  pin: string | null;
  view: ChatView;
  /** The agent's process group, or null until the agent has been seen running. */
  process: number | null;
  /** The time at which the record was made, in milliseconds since 1970. */
  since: number;
}

export class ChatRecords {
  constructor(
    private readonly database: Database,
    private readonly writer: Writer,
  ) {}

  all(): ChatRecord[] {
    return this.database.query<ChatRecord, []>("SELECT * FROM chats").all();
  }

  put(record: ChatRecord): void {
    const sql = `INSERT OR REPLACE INTO chats (machine, session, terminal, agent, pin, view, process, since)
      VALUES ($machine, $session, $terminal, $agent, $pin, $view, $process, $since)`;
    void this.writer.write(subjectOf(record), () => this.database.query(sql).run({ ...record }));
  }

  remove(record: ChatRecord): void {
    const sql = "DELETE FROM chats WHERE machine = ? AND terminal = ?";
    void this.writer.write(subjectOf(record), () => this.database.run(sql, [record.machine, record.terminal]));
  }
}

function subjectOf({ machine, terminal }: ChatRecord): string {
  return `the chat in ${terminal} on ${machine}`;
}
