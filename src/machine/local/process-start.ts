import { readFileSync } from "node:fs";
import { codeOf } from "../../protocol/errors.ts";

/** Returns null if the process does not exist. Otherwise returns its start time on Linux, and empty text elsewhere. */
export function processStart(pid: number): string | null {
  try {
    process.kill(pid, 0);
    if (process.platform !== "linux") return "";
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    // The name can hold any character. Of the fields after it, the state is first and the start time twentieth.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? null : (fields[19] ?? "");
  } catch (error) {
    return codeOf(error) === "EPERM" ? "" : null;
  }
}
