import { OvviError } from "./errors.ts";
import type { Environment } from "./paths.ts";

/** Bun reads these variables before ovvi starts. They can make it run a stranger's code, or act as plain Bun. */
export const BUN_VARIABLES = "BUN_OPTIONS BUN_BE_BUN";

/** Bun does not start in a deleted folder, so the shim moves to `/` and sets this variable. */
export const FOLDER_GONE = "OVVI_FOLDER_GONE";

/** Returns the working folder to put in a request, which is empty if the caller's folder has been deleted. */
export function workingFolder(env: Environment): string {
  const folder = process.cwd();
  return folder === "/" && env[FOLDER_GONE] ? "" : folder;
}

/** Returns the folder to resolve `path` from. Throws if the path is relative and `cwd` has been deleted. */
export function baseFolder(path: string, cwd: string): string {
  if (cwd !== "" || path.startsWith("/")) return cwd || "/";
  throw new OvviError(
    "bad_argument",
    "the current folder has been deleted; change to another, or give an absolute path",
  );
}
