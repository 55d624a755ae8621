import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { parseLines } from "../protocol/agent-log.ts";
import { codeOf } from "../protocol/errors.ts";

const TAIL_BYTES = 256 * 1024;

/**
 * Reads at most `limit` bytes and one more, so that a file over the limit can be detected. A sandboxed process may
 * have put anything under this name, so the read follows no link and never waits on a FIFO.
 */
export function readPlainFile(path: string, limit: number, from: "start" | "end" = "start"): Uint8Array {
  const notPlain = (): Error => new Error(`${path} is not a regular file with one link`);
  let descriptor: number;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch (error) {
    throw codeOf(error) === "ELOOP" ? notPlain() : error;
  }
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile() || stats.nlink > 1) throw notPlain();
    const bytes = new Uint8Array(Math.min(stats.size, limit + 1));
    return bytes.subarray(
      0,
      readSync(descriptor, bytes, 0, bytes.length, from === "end" ? stats.size - bytes.length : 0),
    );
  } finally {
    closeSync(descriptor);
  }
}

export function readPlainText(path: string, limit: number): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(readPlainFile(path, limit));
}

/** Returns the records at the end of a file of JSON lines, or none if the file cannot be read. */
export function lastRecords(path: string): Record<string, unknown>[] {
  try {
    return parseLines(new TextDecoder().decode(readPlainFile(path, TAIL_BYTES, "end")));
  } catch {
    return [];
  }
}

/** Fails when anything, even a dangling link, has that name. */
export function createFile(path: string, data: string | Uint8Array, mode = 0o600): void {
  // With `wx`, Bun also truncates the file after the write, which wakes every watcher of its folder once more.
  writeFileSync(path, data, { flag: "ax", mode });
}

/** Returns false if the file is gone, as when another process renamed it first. */
export function tryRename(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return false;
    throw error;
  }
}

export function removeFile(path: string): void {
  try {
    unlinkSync(path);
  } catch {
    // The other side removed the file first, or the sweep will remove it later.
  }
}

/** Returns no names for a folder that is missing or unreadable. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
