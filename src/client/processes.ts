import { readFileSync, readlinkSync } from "node:fs";

const SHELLS = ["sh", "dash", "ash", "bash", "zsh", "ksh", "fish", "csh", "tcsh", "nu"];

export interface ProcessStatus {
  name: string;
  parent: number;
  /** Whether it has a controlling terminal. */
  inTerminal: boolean;
  /** When the process started, in clock ticks since boot. */
  startTicks: number;
}

/** Returns undefined for a process that has ended, and on a system with no `/proc`. */
export function procStat(pid: number): ProcessStatus | undefined {
  const line = processFile(pid, "stat");
  if (!line) return undefined;
  const end = line.lastIndexOf(")");
  const fields = line.slice(end + 2).split(" ", 20);
  return {
    name: line.slice(line.indexOf("(") + 1, end),
    parent: Number(fields[1]),
    inTerminal: fields[4] !== "0",
    startTicks: Number(fields[19]),
  };
}

export function processFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** Returns the process that ran this one, skipping shells. On macOS, a shell with one command execs it anyway. */
export function callerPid(): number {
  let pid = process.ppid;
  for (let status = procStat(pid); status && SHELLS.includes(status.name) && status.parent > 1; ) {
    const { parent } = status;
    status = procStat(parent);
    // tmux's server is in every pane's ancestry, so it would say nothing of this one.
    if (!status?.name.startsWith("tmux")) pid = parent;
  }
  return pid;
}

export function commandLineOf(pid: number): string {
  return process.platform === "linux" ? processFile(pid, "cmdline").replaceAll("\0", " ") : fromPs(pid, "command");
}

/** Returns a path to the process's terminal. */
export function terminalOf(pid: number): string {
  return process.platform === "linux" ? `/proc/${pid}/fd/0` : `/dev/${fromPs(pid, "tty").trim()}`;
}

/**
 * Whether an agent runs with no terminal of its own: its input is a pipe or a file, or it has one of the `flags`.
 * What follows one of the `promptFlags` can hold any words.
 */
export function isHeadless(pid: number, flags: readonly string[], promptFlags: readonly string[]): true | undefined {
  const isLinux = process.platform === "linux";
  for (const word of isLinux ? processFile(pid, "cmdline").split("\0") : commandLineOf(pid).split(" ")) {
    const [flag = ""] = word.split("=", 1);
    if (promptFlags.includes(flag)) break;
    if (flags.includes(flag)) return true;
  }
  try {
    const terminal = isLinux ? readlinkSync(terminalOf(pid)) : terminalOf(pid);
    return !/^\/dev\/(pts|tty)/.test(terminal) || undefined;
  } catch {
    // A sandbox may hide the process.
    return undefined;
  }
}

function fromPs(pid: number, field: string): string {
  try {
    return Bun.spawnSync(["/bin/ps", "-ww", "-o", `${field}=`, "-p", String(pid)]).stdout.toString();
  } catch {
    // A sandbox may refuse to run `ps`.
    return "";
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Unlike `isRunning`, this is false for a process that has ended and has yet to be reaped. */
export function isAlive(pid: number): boolean {
  return isRunning(pid) && !/^\s*(<defunct>\s*)?$/.test(commandLineOf(pid));
}
