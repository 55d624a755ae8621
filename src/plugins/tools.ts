import { mkdirSync } from "node:fs";
import { spawnTied } from "../machine/local/child.ts";
import { noProxyForLoopback } from "../machine/local/no-proxy.ts";
import { stillThere } from "../machine/local/own-binary.ts";
import { replaceFile } from "../machine/local/replace.ts";
import type { Environment } from "../protocol/paths.ts";
import { shellWord } from "../protocol/text.ts";

const KEPT_OUTPUT = 64 * 1024;
const LINES_TOLD = 20;

export interface ToolResult {
  ok: boolean;
  /** The end of the program's output, followed by the reason if the program was stopped. */
  output: string;
}

export function lastLines({ output }: ToolResult): string {
  return output.trimEnd().split("\n").slice(-LINES_TOLD).join("\n");
}

/** Runs the programs that fetch and build plugins. This binary is their Bun and their Node. */
export class Tools {
  constructor(
    private readonly binary: string,
    private readonly folder: string,
    private readonly env: Environment,
    private readonly deadlineMs = 120_000,
  ) {}

  get executable(): string {
    return stillThere(this.binary);
  }

  bun(args: readonly string[], cwd: string, extra: Environment = {}): Promise<ToolResult> {
    mkdirSync(this.folder, { recursive: true });
    for (const [name, first] of [
      ["bun", ""],
      ["bunx", " x"],
    ]) {
      replaceFile(
        `${this.folder}/${name}`,
        `#!/bin/sh\nBUN_BE_BUN=1 exec ${shellWord(this.executable)}${first} "$@"\n`,
        0o755,
      );
    }
    return this.run([this.executable, ...args], cwd, {
      ...extra,
      BUN_BE_BUN: "1",
      PATH: `${this.folder}:${this.env.PATH}`,
    });
  }

  async run(argv: readonly string[], cwd: string, extra: Environment = {}): Promise<ToolResult> {
    const child = spawnTied(argv, { ...this.env, ...noProxyForLoopback(this.env), NO_COLOR: "1", ...extra }, cwd);
    void child.stdin.end();
    let output = "";
    let late = false;
    const timer = setTimeout(() => {
      late = true;
      void child.stop();
    }, this.deadlineMs);
    const hear = async (pipe: ReadableStream<Uint8Array>): Promise<void> => {
      const decoder = new TextDecoder();
      for await (const bytes of pipe) output = (output + decoder.decode(bytes, { stream: true })).slice(-KEPT_OUTPUT);
    };
    const heard = Promise.allSettled([hear(child.stdout), hear(child.stderr)]);
    const code = await child.exited;
    clearTimeout(timer);
    // A process that the program started in another session may hold the pipes open for ever.
    await Promise.race([heard, Bun.sleep(500)]);
    const ending = late ? `\nstopped after ${this.deadlineMs / 1000} s` : "";
    return { ok: code === 0 && !late, output: Bun.stripANSI(output).trimEnd() + ending };
  }
}
