import * as v from "valibot";
import type { FileHistory } from "../history.ts";
import { readRecord } from "./records.ts";

const Opening = v.object({
  type: v.literal("session_meta"),
  payload: v.object({
    cwd: v.string(),
    source: v.optional(v.unknown()),
    git: v.nullish(v.object({ branch: v.nullish(v.string()) })),
  }),
});
const Subagent = v.object({ subagent: v.unknown() });

export const history: FileHistory = {
  folders: (home, env) => [env.CODEX_HOME || [], `${home}/.codex`].flat(),
  glob: "sessions/*/*/*/rollout-*.jsonl",
  id: /([0-9a-f-]{36})\.jsonl$/,
  skips: /^\{"timestamp":"[^"]*",("ordinal":\d+,)?"type":"(?!event_msg|session_meta)/,
  read: readRecord,
  facts(record) {
    if (!v.is(Opening, record)) return {};
    const { cwd, source, git } = record.payload;
    return { folder: cwd, branch: git?.branch ?? undefined, hidden: v.is(Subagent, source) };
  },
  lock: (id) => `thread-writer-locks/${id}.lock`,
  titles: (records) => records("session_index.jsonl").map(({ id, thread_name }) => ({ id, title: thread_name })),
};
