import { readFileSync } from "node:fs";
import { OvviError } from "../protocol/errors.ts";
import type { Environment } from "../protocol/paths.ts";

/** This machine's name. On Linux a file has it, which spares each call the loading of `node:os`. */
export function hostName(): string {
  if (process.platform === "linux") return readFileSync("/proc/sys/kernel/hostname", "utf8").trimEnd();
  return process.getBuiltinModule("node:os").hostname();
}

export function homeFolder(env: Environment): string {
  if (!env.HOME) throw new OvviError("no_herdr", "HOME is not set, so there is no mailbox; set HOME");
  return env.HOME;
}
