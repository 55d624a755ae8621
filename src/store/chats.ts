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
  /** The agent's process group, once it has been seen. */
  process: number | null;
  /** In milliseconds since 1970. */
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
