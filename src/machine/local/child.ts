import { closeSync } from "node:fs";
import type { Environment } from "../../protocol/paths.ts";

const GRACE_MS = 3000;

/**
 * This script waits on a pipe that only we hold, so it wakes even when we die by SIGKILL, and then ends its process
 * group. Its presence in that group also keeps the group's id from being reused.
 */
const WATCHER = `trap '' TERM; read _ <&3; kill -TERM 0; n=0
while [ $n -lt 30 ] && kill -0 "$1"; do sleep 0.1; n=$((n + 1)); done; kill -KILL 0`;
const TIE = `/bin/sh -c "$0" ovvi-tie $$ </dev/null >/dev/null 2>&1 & exec "$@" 3<&-`;

export interface Child {
  readonly pid: number;
  readonly stdin: Bun.FileSink;
  readonly stdout: ReadableStream<Uint8Array>;
  readonly stderr: ReadableStream<Uint8Array>;
  readonly exited: Promise<number>;
  /** Sends SIGTERM, and SIGKILL after 3 s, to the program and all that it started. */
  stop(): Promise<number>;
}

export function findProgram(program: string, env: Environment, cwd?: string): string {
  const path = Bun.which(program, { PATH: env.PATH ?? "", cwd });
  if (!path) throw Object.assign(new Error(`${program} is not installed, or not on the PATH`), { code: "ENOENT" });
  return path;
}

/** Starts a program that cannot outlive this process. */
export function spawnTied([program = "", ...args]: readonly string[], env: Environment, cwd?: string): Child {
  const child = Bun.spawn(["/bin/sh", "-c", TIE, WATCHER, findProgram(program, env, cwd), ...args], {
    stdio: ["pipe", "pipe", "pipe", "pipe"],
    detached: true,
    env,
    cwd,
  });
  const tie = child.stdio[3] as number;
  let over = false;
  const signalGroup = (signal: NodeJS.Signals): void => {
    try {
      if (!over) process.kill(-child.pid, signal);
    } catch {
      // The process group has already exited.
    }
  };
  const exited = child.exited.finally(() => {
    signalGroup("SIGKILL");
    over = true;
    closeSync(tie);
  });
  return {
    pid: child.pid,
    stdin: child.stdin,
    stdout: child.stdout,
    stderr: child.stderr,
    exited,
    stop() {
      signalGroup("SIGTERM");
      const timer = setTimeout(() => signalGroup("SIGKILL"), GRACE_MS);
      return exited.finally(() => clearTimeout(timer));
    },
  };
}
