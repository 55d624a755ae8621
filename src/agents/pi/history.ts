import * as v from "valibot";
import type { FileHistory } from "../history.ts";
import { readRecord } from "./records.ts";

const Opening = v.object({ type: v.literal("session"), cwd: v.string() });
const Naming = v.object({ type: v.literal("session_info"), name: v.string() });

export const history: FileHistory = {
  folders(home, { PI_CODING_AGENT_DIR: own, PI_CODING_AGENT_SESSION_DIR: sessions }) {
    const folders = [sessions || [], own ? `${own}/sessions` : [], "~/.pi/agent/sessions"].flat();
    return folders.map((folder) => folder.replace(/^~(?=\/|$)/, () => home));
  },
  glob: "**/*.jsonl",
  id: /_([\w-]+)\.jsonl$/,
  skips: /"message":\{"role":"(toolResult|system)"/,
  names: ['{"type":"session_info"'],
  read: readRecord,
  facts: (record) =>
    v.is(Opening, record) ? { folder: record.cwd } : v.is(Naming, record) ? { title: record.name } : {},
};
