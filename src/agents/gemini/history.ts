import * as v from "valibot";
import type { FileHistory } from "../history.ts";
import { readRecord } from "./records.ts";

const Naming = v.object({ $set: v.object({ summary: v.string() }) });

export const history: FileHistory = {
  folders: (home, env) => [env.GEMINI_CLI_HOME || [], home].flat().map((root) => `${root}/.gemini`),
  glob: "tmp/*/chats/session-*.jsonl",
  id: { inStart: /^\{"sessionId":"([\w-]+)"/ },
  skips: /^\{"\$(patch|set":\{"lastUpdated)|"type":"user","content":\[\{"functionResponse"/,
  names: ['{"$set":{"summary"'],
  read: readRecord,
  facts: (record) => (v.is(Naming, record) ? { title: record.$set.summary } : {}),
  beside: { path: "../.project_root", facts: (text) => ({ folder: text.trim() }) },
};
