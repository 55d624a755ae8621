import { constants, Database } from "bun:sqlite";
import { lstatSync } from "node:fs";
import { createFile } from "../client/files.ts";
import { codeOf } from "../protocol/errors.ts";

/**
 * Locks an empty file and returns a function that unlocks it, or undefined if another holder has the lock. The lock is
 * the kernel's, which only SQLite offers here, so it is released when its holder is killed.
 */
export function tryLock(path: string): (() => void) | undefined {
  let database: Database | undefined;
  try {
    createFile(path, "");
  } catch {
    // Another collector made the file first, or it cannot be made. The `lstat` below tells which.
  }
  const stats = lstatSync(path, { throwIfNoEntry: false });
  try {
    if (stats?.isFile() && stats.size === 0) {
      database = new Database(path, constants.SQLITE_OPEN_READWRITE);
      database.run("PRAGMA journal_mode = MEMORY");
      database.run("BEGIN EXCLUSIVE");
    }
  } catch (error) {
    database?.close();
    if (codeOf(error) === "SQLITE_BUSY") return undefined;
    // A disk that is read-only or has no locks must not keep an answer from its reader.
    return () => {};
  }
  return () => database?.close();
}
