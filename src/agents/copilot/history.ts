import * as v from "valibot";
import type { FileHistory } from "../history.ts";
import { readRecord } from "./records.ts";
import { nameIn, WORKSPACE } from "./workspace.ts";

const Opening = v.object({
  type: v.literal("session.start"),
  data: v.object({ context: v.object({ cwd: v.string(), branch: v.nullish(v.string()) }) }),
});

export const history: FileHistory = {
  folders: (home, env) => [env.COPILOT_HOME || [], `${home}/.copilot`].flat(),
  glob: "session-state/*/events.jsonl",
  id: /\/([\w-]+)\/events\.jsonl$/,
  skips: /^\{"type":"(?!session\.(start|task_complete)|user\.message|assistant\.message|tool\.execution_start)/,
  read: readRecord,
  facts: (record) =>
    v.is(Opening, record) ? { folder: record.data.context.cwd, branch: record.data.context.branch ?? undefined } : {},
  beside: { path: WORKSPACE, facts: (text) => ({ title: nameIn(text) }) },
  holder: /^inuse\.(\d+)\.lock$/,
};
