import type { Database } from "bun:sqlite";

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
  constructor(private readonly database: Database) {}

  all(): ChatRecord[] {
    return this.database.query<ChatRecord, []>("SELECT * FROM chats").all();
  }

  put(record: ChatRecord): void {
    this.database
      .query(
        `INSERT OR REPLACE INTO chats (machine, session, terminal, agent, pin, view, process, since)
         VALUES ($machine, $session, $terminal, $agent, $pin, $view, $process, $since)`,
      )
      .run({ ...record });
  }

  remove({ machine, terminal }: ChatRecord): void {
    this.database.run("DELETE FROM chats WHERE machine = ? AND terminal = ?", [machine, terminal]);
  }
}
