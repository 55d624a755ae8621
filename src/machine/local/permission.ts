import { constants } from "node:fs";
import { open, stat } from "node:fs/promises";
import { dirname } from "node:path";

/**
 * macOS holds the first call into a folder such as Documents until the person answers its prompt. This makes that call
 * off the main thread. Await it before a call that has only a synchronous form: a watch, a spawn, SQLite.
 */
export async function awaitPermission(path: string): Promise<void> {
  try {
    // The folder is opened, never the file, because closing a file drops every lock that this process has on it.
    const folder = (await stat(path)).isDirectory() ? path : dirname(path);
    await (await open(folder, constants.O_RDONLY | constants.O_DIRECTORY)).close();
  } catch {
    // The call that follows meets the same fault at once, and reports it.
  }
}
