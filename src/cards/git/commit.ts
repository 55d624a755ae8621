import { COMMIT_FIELDS } from "./scripts.ts";

const MAX_MESSAGE_LENGTH = 100_000;

export interface Commit {
  hash: string;
  /** The diff is against the first parent. */
  parents: string[];
  author: string;
  /** The author's time, in milliseconds since 1970. */
  time: number;
  message: string;
}

export function splitCommit(output: Buffer): { commit: Commit; patch: Buffer } {
  let start = 0;
  const [hash = "", parents = "", author = "", seconds, message = ""] = COMMIT_FIELDS.map(() => {
    const found = output.indexOf(0, start);
    const end = found < 0 ? output.length : found;
    const field = output.toString("utf8", start, Math.min(end, start + MAX_MESSAGE_LENGTH));
    start = end + 1;
    return field;
  });
  const time = Number(seconds) * 1000;
  const commit = { hash, parents: parents.split(" ").filter(Boolean), author, time, message: message.trim() };
  return { commit, patch: output.subarray(start) };
}
