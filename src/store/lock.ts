import { Database } from "bun:sqlite";
import { mkdirSync } from "node:fs";
import { codeOf, messageOf, OvviError } from "../protocol/errors.ts";

export interface StateLock {
  stateFolder: string;
  close(): void;
}

/**
 * Claims a state folder for one listener, or returns undefined when another has it. SQLite holds a lock of the
 * operating system, so the lock ends with its process, however that ends.
 */
export function lockState(stateFolder: string): StateLock | undefined {
  const path = `${stateFolder}/listener.lock`;
  let lock: Database | undefined;
  try {
    mkdirSync(stateFolder, { recursive: true, mode: 0o700 });
    lock = new Database(path);
    // The wait settles a tie between two listeners that start at once, which could otherwise both lose.
    lock.run("PRAGMA busy_timeout = 200; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    return { stateFolder, close: () => lock?.close() };
  } catch (error) {
    lock?.close();
    if (codeOf(error) === "SQLITE_BUSY") return undefined;
    throw new OvviError("failed", `cannot lock ${path}: ${messageOf(error)}`);
  }
}
