import { readdirSync, readFileSync, readlinkSync } from "node:fs";

// Everything here reads /proc, where a process may vanish between two reads. Without /proc it finds nothing.
function ifAlive<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function statusOf(pid: number) {
  const line = ifAlive(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  if (!line) return undefined;
  const nameEnd = line.lastIndexOf(")");
  const [, , group, , , foreground] = line.slice(nameEnd + 2).split(" ");
  return { name: line.slice(line.indexOf("(") + 1, nameEnd), group: Number(group), foreground: Number(foreground) };
}

export function cwdOf(pid: number): string | undefined {
  return ifAlive(() => readlinkSync(`/proc/${pid}/cwd`));
}

export function foregroundGroup(pid: number): number {
  const group = statusOf(pid)?.foreground ?? 0;
  return group > 0 ? group : pid;
}

export function describeProcess(pid: number) {
  const name = statusOf(pid)?.name;
  const argv = ifAlive(() => readFileSync(`/proc/${pid}/cmdline`, "utf8").replace(/\0$/, "").split("\0"));
  return name && argv ? { pid, name, argv, cmdline: argv.join(" "), cwd: cwdOf(pid) } : undefined;
}

export function describeGroup(group: number) {
  const pids = (ifAlive(() => readdirSync("/proc")) ?? []).map(Number);
  return pids.filter((pid) => pid && statusOf(pid)?.group === group).flatMap((pid) => describeProcess(pid) ?? []);
}

const WARDEN = `
members() { grep -lsE "\\) [^Z] [0-9]+ [0-9]+ $1 " /proc/[0-9]*/stat | cut -d/ -f3; }
read -r _
for signal in HUP 0 0 0 0 TERM 0 0 KILL; do
  pids=$(members "$1")
  [ -n "$pids" ] || exit 0
  kill -$signal $pids
  sleep 0.025
done`;

/**
 * Ends every process in the leader's terminal session, on request or when the server dies.
 * It is a process waiting on a pipe because a killed server runs no code, and a hangup can be ignored.
 */
export function postWarden(leader: number): () => Promise<unknown> {
  const warden = Bun.spawn(["/bin/sh", "-c", WARDEN, "warden", String(leader)], {
    cwd: "/",
    env: { PATH: "/usr/bin:/bin" },
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  return () => {
    warden.stdin.end();
    return warden.exited;
  };
}
