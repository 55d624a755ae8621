import { closeSync, constants, fsyncSync, ftruncateSync, lstatSync, openSync, readFileSync, writeSync } from "node:fs";

/** pnpm, Bun, uv and conda link these folders' files to a store, through which an edit would reach every project. */
const INSTALLED_PACKAGES = /\/(node_modules|site-packages)\//;

/** Whether the file has other names that should show an edit too, which renaming a new file over it would prevent. */
export function sharesEdits(path: string): boolean {
  return (lstatSync(path, { throwIfNoEntry: false })?.nlink ?? 0) > 1 && !INSTALLED_PACKAGES.test(path);
}

/**
 * Copies a draft into the file itself, and puts the old bytes back if that fails. The draft is whole on the disk
 * meanwhile, so it outlasts a crash that leaves the file half written.
 */
export function copyInPlace(draft: string, path: string): void {
  const file = openSync(path, constants.O_RDWR | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const [old, next] = [readFileSync(file), readFileSync(draft)];
    try {
      fill(file, next);
    } catch (error) {
      fill(file, old);
      throw error;
    }
  } finally {
    closeSync(file);
  }
}

/** The file is cut only at the end, so that a full disk still has the room for its old bytes. */
function fill(file: number, bytes: Uint8Array): void {
  for (let at = 0; at < bytes.length; ) at += writeSync(file, bytes, at, bytes.length - at, at);
  ftruncateSync(file, bytes.length);
  fsyncSync(file);
}
