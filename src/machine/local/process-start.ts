import { readFileSync } from "node:fs";
import { codeOf } from "../../protocol/errors.ts";

/** Null when there is no such process. On Linux, text that differs for a later process with that id; elsewhere, empty. */
export function processStart(pid: number): string | null {
  try {
    process.kill(pid, 0);
    if (process.platform !== "linux") return "";
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    // The fields after the name, which can hold anything: the state first, and the start time twentieth.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? null : (fields[19] ?? "");
  } catch (error) {
    return codeOf(error) === "EPERM" ? "" : null;
  }
}
