import { codeOf } from "../protocol/errors.ts";
import { Libc } from "./libc.ts";

const SYSTEM_TEXT_BYTES = 4096;

const libc = Libc.load();

/** Loaded on first use, which a call on Linux that goes well never comes to. */
export function nodeFs(): typeof import("node:fs") {
  return require("node:fs");
}

/**
 * Reads at most `limit` bytes and one more, so that a file over the limit shows. A sandboxed process may have put
 * anything under this name, so it follows no link and never waits on a FIFO.
 */
export function readPlainFile(path: string, limit: number): Uint8Array {
  const quick = libc?.read(path, limit + 1);
  if (quick) return quick;
  const { closeSync, constants, fstatSync, openSync, readSync } = nodeFs();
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
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, 0));
  } finally {
    closeSync(descriptor);
  }
}

export function readPlainText(path: string, limit: number): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(readPlainFile(path, limit));
}

/** A short file of the system's, such as one below `/proc`. */
export function readSystemText(path: string): string {
  const quick = libc?.read(path, SYSTEM_TEXT_BYTES);
  return quick && quick.length < SYSTEM_TEXT_BYTES
    ? new TextDecoder().decode(quick)
    : nodeFs().readFileSync(path, "utf8");
}

/** Fails when anything, even a dangling link, has that name. */
export function createFile(path: string, data: string | Uint8Array, mode = 0o600): void {
  if (!libc?.create(path, data, mode)) nodeFs().writeFileSync(path, data, { flag: "wx", mode });
}

export function renameFile(from: string, to: string): void {
  if (!libc?.rename(from, to)) nodeFs().renameSync(from, to);
}

export function removeFile(path: string): void {
  try {
    if (libc) libc.remove(path);
    else nodeFs().unlinkSync(path);
  } catch {
    // The other side was quicker, or the sweep will get it.
  }
}

export function exists(path: string): boolean {
  return libc ? libc.exists(path) : nodeFs().existsSync(path);
}

/** In milliseconds since 1970. Throws if nothing has that name. */
export function modifiedAt(path: string): number {
  return libc?.modified(path) ?? nodeFs().lstatSync(path).mtimeMs;
}

/** A file's number, and when it was made, in whole seconds since 1970. That is 0 where the disk keeps no such time. */
export function birthOf(path: string): { ino: number; born: number } {
  const { ino, birthtimeMs } = libc?.birth(path) ?? nodeFs().statSync(path);
  return { ino, born: Math.floor(birthtimeMs / 1000) };
}

/** None for a folder that is missing or closed to us. */
export function namesIn(folder: string): string[] {
  try {
    return libc?.names(folder) ?? nodeFs().readdirSync(folder);
  } catch {
    return [];
  }
}

/** Gives how many of the bytes were written. */
export function writeSome(descriptor: number, bytes: Uint8Array): number {
  return libc?.write(descriptor, bytes) || nodeFs().writeSync(descriptor, bytes);
}
