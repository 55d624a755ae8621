import { readFileSync } from "node:fs";

export type Env = Record<string, string | undefined>;

export interface Launch {
  env?: Env;
  cwd?: string;
  stdin?: string | Uint8Array;
  /** In a session of its own. */
  detached?: boolean;
}

/** A running program, with all that it has printed so far. */
export class Running {
  stdout = "";
  stderr = "";
  readonly child: Bun.Subprocess<"ignore" | Uint8Array, "pipe", "pipe">;
  readonly done: Promise<Result>;

  constructor(argv: string[], { env, cwd, stdin, detached }: Launch) {
    const input = stdin === undefined || stdin.length === 0 ? "ignore" : Buffer.from(stdin);
    this.child = Bun.spawn(argv, { env, cwd, detached, stdin: input, stdout: "pipe", stderr: "pipe" });
    const gather = async (name: "stdout" | "stderr") => {
      const decoder = new TextDecoder();
      for await (const chunk of this.child[name]) this[name] += decoder.decode(chunk, { stream: true });
    };
    this.done = Promise.all([this.child.exited, gather("stdout"), gather("stderr")]).then(
      ([code]) => new Result(code, this.stdout, this.stderr),
    );
  }

  get pid() {
    return this.child.pid;
  }

  /** Signals it and waits for its exit code. One that ignores the signal is killed after 5 s. */
  async stop(signal: NodeJS.Signals = "SIGTERM") {
    this.child.kill(signal);
    const timer = setTimeout(() => this.child.kill("SIGKILL"), 5000);
    return this.child.exited.finally(() => clearTimeout(timer));
  }
}

export class Result {
  constructor(
    readonly code: number,
    readonly stdout: string,
    readonly stderr: string,
  ) {}

  get json() {
    if (this.stdout === "") throw new Error(`no JSON: exit ${this.code}, ${this.stderr}`);
    return JSON.parse(this.stdout);
  }
}

/** Live processes, zombies left out. */
export function processes() {
  const table = Bun.spawnSync(["ps", "-axww", "-o", "pid=,ppid=,stat=,args="]).stdout.toString();
  return table.split("\n").flatMap((row) => {
    const [, pid, parent, state = "Z", command = ""] = /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(.*)$/.exec(row) ?? [];
    return state.startsWith("Z") ? [] : { pid: Number(pid), parent: Number(parent), command };
  });
}

export function descendantsOf(pid: number, table = processes()): ReturnType<typeof processes> {
  return table.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, table)]);
}

export function isAlive(pid: number) {
  return processes().some((process) => process.pid === pid);
}

/** Linux only. */
export function residentMegabytes(pid: number) {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}
