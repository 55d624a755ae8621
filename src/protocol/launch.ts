import { OvviError } from "./errors.ts";
import type { Environment } from "./paths.ts";

/** Bun reads these before any of our code runs, and would run a stranger's code or act as itself. */
export const BUN_VARIABLES = "BUN_OPTIONS BUN_BE_BUN";

/** Bun does not start in a deleted folder, so the shim moves to `/` and sets this. */
export const FOLDER_GONE = "OVVI_FOLDER_GONE";

/** The folder that a request names as its own. It is empty when the caller's folder has been deleted. */
export function workingFolder(env: Environment): string {
  const folder = process.cwd();
  return folder === "/" && env[FOLDER_GONE] ? "" : folder;
}

/** The folder that `path` starts from. An absolute path needs none. */
export function baseFolder(path: string, cwd: string): string {
  if (cwd !== "" || path.startsWith("/")) return cwd || "/";
  throw new OvviError(
    "bad_argument",
    "the current folder has been deleted; change to another, or give an absolute path",
  );
}
