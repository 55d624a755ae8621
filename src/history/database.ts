import { Database } from "bun:sqlite";
import { statSync } from "node:fs";
import type { DatabaseHistory } from "../agents/history.ts";
import { isSubject } from "../agents/model.ts";
import type { Environment } from "../protocol/paths.ts";
import type { StoredConversation } from "./stored.ts";

interface Row {
  id: string;
  folder: string;
  title: string | null;
  time: number;
}

/** Lists the conversations of an agent that keeps them in SQLite. The database stays open until this process ends. */
export function storedInDatabase(history: DatabaseHistory, home: string, env: Environment): StoredConversation[] {
  const path = history.database(home, env);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return [];
  const database = new Database(path, { readonly: true });
  const entries = database.query<{ kind: string; text: string }, [string]>(history.entries);
  return database
    .query<Row, []>(history.conversations)
    .all()
    .map(({ id, folder, title, time }) => ({
      id,
      source: id,
      time,
      runs: () => false,
      search(search) {
        search.offer(title ?? "", true);
        for (const { text } of entries.all(id)) search.offer(text);
      },
      summary() {
        const all = entries.all(id);
        // A prompt that looks like a command, such as `/tmp is full`, can be all that the person has said.
        const prompt = (all.find(isSubject) ?? all.find(({ kind }) => kind === "prompt"))?.text;
        const lastAnswer = all.findLast(({ kind }) => kind === "answer")?.text ?? "";
        return prompt ? { folder, title: title ?? prompt, lastAnswer } : undefined;
      },
    }));
}
