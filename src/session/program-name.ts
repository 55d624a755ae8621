import { basename } from "node:path";
import { isAgentName } from "../protocol/agents.ts";
import type { Foreground } from "./controls.ts";

/** Claude Code's installer keeps the program in a file such as `claude/versions/2.1.34`. */
const BY_VERSION = /([^/]+)\/versions\/\d[^/]*$/;
/** A multiplexer names the interpreter of an agent that is a script. */
export const INTERPRETERS = ["node", "bun"];

/** The name by which a person knows the program in this file. npm's packages add `.js`, or `.exe` on every system. */
export function programName(path: string): string {
  return BY_VERSION.exec(path)?.[1] ?? basename(path).replace(/\.(exe|js)$/, "");
}

export function runsOnlyShell({ processes }: Foreground): boolean {
  return processes.every(({ argv: [name = ""] }) => /^-?\w{0,3}sh$/.test(programName(name)));
}

/** The agent in a foreground, whether it is a program or an interpreter's script. */
export function agentIn({ processes }: Foreground): string | undefined {
  const programs = processes.map(({ argv: [program = "", ...words] }) =>
    programName(
      INTERPRETERS.includes(programName(program)) ? (words.find((word) => !word.startsWith("-")) ?? "") : program,
    ),
  );
  return programs.find(isAgentName);
}
