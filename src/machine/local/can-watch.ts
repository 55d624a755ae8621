import type { Environment } from "../../protocol/paths.ts";

/** `OVVI_FILE_WATCH=0` stands in for a system whose file watch is slow or silent, so that the other ways can be measured. */
export function canWatch(env: Environment): boolean {
  return env.OVVI_FILE_WATCH !== "0";
}
