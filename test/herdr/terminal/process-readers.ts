import { dlopen } from "bun:ffi";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { basename } from "node:path";

/** A process may end at any moment, and each call then finds nothing of it. */
export interface ProcessReader {
  /** How long an answer about a silent pane is worth keeping. */
  keepMs: number;
  /** The process group in the foreground of the process's terminal, which is not positive if it has no terminal. */
  foreground(pid: number): number | undefined;
  command(pid: number): { name: string; argv: string[] } | undefined;
  cwd(pid: number): string | undefined;
  /** Every process but the zombies. */
  all(): { pid: number; group: number; session: number }[];
}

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
  const [state, , group, session, , foreground] = line.slice(nameEnd + 2).split(" ");
  const name = line.slice(line.indexOf("(") + 1, nameEnd);
  return { pid, name, state, group: Number(group), session: Number(session), foreground: Number(foreground) };
}

/** Works only on Linux. It starts no program, which matters because each pane is looked at several times a second. */
export const fromProc: ProcessReader = {
  keepMs: 0,
  foreground: (pid) => statusOf(pid)?.foreground,
  command(pid) {
    const name = statusOf(pid)?.name;
    const argv = ifAlive(() => readFileSync(`/proc/${pid}/cmdline`, "utf8").replace(/\0$/, "").split("\0"));
    return name && argv ? { name, argv } : undefined;
  },
  cwd: (pid) => ifAlive(() => readlinkSync(`/proc/${pid}/cwd`)),
  all: () =>
    readdirSync("/proc")
      .flatMap((name) => (Number(name) && statusOf(Number(name))) || [])
      .filter(({ state }) => state !== "Z"),
};

function linesFrom(...argv: string[]) {
  const env = { PATH: "/usr/bin:/bin:/usr/sbin", LANG: process.env.LANG };
  const { stdout } = Bun.spawnSync(argv, { env, cwd: "/", stderr: "ignore" });
  return stdout.toString().split("\n").filter(Boolean);
}

const columnOf = (pid: number, column: string) => linesFrom("ps", "-ww", "-o", `${column}=`, "-p", `${pid}`)[0]?.trim();

/** Works on macOS and on Linux. `ps` does not say where an argument ends, so one that has a space comes in pieces. */
export const fromPrograms: ProcessReader = {
  keepMs: 2000,
  foreground(pid) {
    const group = columnOf(pid, "tpgid");
    return group ? Number(group) : undefined;
  },
  command(pid) {
    const argv = columnOf(pid, "args")?.split(" ");
    return argv && { name: basename(argv[0]), argv };
  },
  cwd: (pid) =>
    linesFrom("lsof", "-nP", "-a", "-p", `${pid}`, "-d", "cwd", "-Fn")
      .find((line) => line.startsWith("n/"))
      ?.slice(1),
  all() {
    // The `ps` of macOS has no column for a session's id.
    const libc = dlopen(process.platform === "darwin" ? "/usr/lib/libSystem.B.dylib" : "libc.so.6", {
      getsid: { args: ["i32"], returns: "i32" },
    });
    const found = linesFrom("ps", "-A", "-o", "pid=", "-o", "pgid=", "-o", "stat=").flatMap((line) => {
      const [pid, group, state] = line.trim().split(/\s+/);
      if (state.startsWith("Z")) return [];
      return { pid: Number(pid), group: Number(group), session: libc.symbols.getsid(Number(pid)) };
    });
    libc.close();
    return found;
  },
};

export const reader = process.platform === "linux" ? fromProc : fromPrograms;
