import * as v from "valibot";
import type { FileHistory } from "../history.ts";
import { readRecord } from "./records.ts";

const text = v.fallback(v.optional(v.string()), undefined);
const Facts = v.object({ cwd: text, gitBranch: text, aiTitle: text, customTitle: text });

export const history: FileHistory = {
  folders: (home, env) => [env.CLAUDE_CONFIG_DIR || [], `${home}/.claude`].flat(),
  glob: "projects/*/*.jsonl",
  id: /\/([0-9a-f-]{36})\.jsonl$/,
  skips: /^\{"type":"(api-|file-history)|"attachment":\{"type":"(?!queued)|"type":"tool_result"|"tool_use_id":/,
  names: ['{"type":"ai-title"', '{"type":"custom-title"'],
  read: readRecord,
  facts(record) {
    const { cwd, gitBranch, aiTitle, customTitle } = v.parse(Facts, record);
    // Outside a repository, and on no branch, Claude Code writes `HEAD`.
    return {
      folder: cwd,
      branch: gitBranch === "HEAD" ? undefined : gitBranch,
      title: aiTitle,
      chosenTitle: customTitle,
    };
  },
  open: (records) => records("sessions/*.json").map(({ sessionId, pid }) => ({ id: sessionId, pid })),
};
