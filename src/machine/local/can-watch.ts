import type { Environment } from "../../protocol/paths.ts";

/** `OVVI_FILE_WATCH=0` simulates a slow or silent file watch, so that the fallbacks can be measured. */
export function canWatch(env: Environment): boolean {
  return env.OVVI_FILE_WATCH !== "0";
}

/** On macOS a watch reports some 50 ms late, which is several times what a call takes. */
export function watchesQuickly(env: Environment): boolean {
  return canWatch(env) && process.platform !== "darwin";
}
