import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { basename } from "node:path";

/** Returns a process's command line, or "" if it is gone. A container often has no `ps`, and macOS has no `/proc`. */
export function commandLine(pid: number): string {
  return orEmpty(() =>
    process.platform === "linux"
      ? readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ")
      : Bun.spawnSync(["/bin/ps", "-ww", "-o", "args=", "-p", String(pid)]).stdout.toString(),
  );
}

/** Returns the file names of the programs that other processes run now. The list is empty except on Linux. */
export function runningPrograms(): string[] {
  if (process.platform !== "linux") return [];
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && Number(name) !== process.pid)
    .map((pid) => basename(orEmpty(() => readlinkSync(`/proc/${pid}/exe`))));
}

function orEmpty(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}
