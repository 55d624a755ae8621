import { basename } from "node:path";
import type { Foreground } from "./controls.ts";

/** Claude Code's installer keeps the program in a file such as `claude/versions/2.1.34`. */
const BY_VERSION = /([^/]+)\/versions\/\d[^/]*$/;

/** The name by which a person knows the program in this file. npm's packages add `.js`, or `.exe` on every system. */
export function programName(path: string): string {
  return BY_VERSION.exec(path)?.[1] ?? basename(path).replace(/\.(exe|js)$/, "");
}

export function runsOnlyShell({ processes }: Foreground): boolean {
  return processes.every(({ argv: [name = ""] }) => /^-?\w{0,3}sh$/.test(programName(name)));
}
