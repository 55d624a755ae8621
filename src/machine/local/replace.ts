import { renameSync, symlinkSync } from "node:fs";
import { createFile, removeFile } from "../../client/files.ts";

/** Readers see the old file or the new one, never a part. A link of that name is replaced, not followed. */
export function replaceFile(path: string, data: string | Uint8Array, mode?: number): void {
  replaceWith(path, (draft) => createFile(draft, data, mode));
}

export function replaceLink(path: string, target: string): void {
  replaceWith(path, (draft) => symlinkSync(target, draft));
}

export function replaceWith(path: string, make: (draft: string) => void): void {
  const draft = `${path}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  try {
    make(draft);
    renameSync(draft, path);
  } catch (error) {
    removeFile(draft);
    throw error;
  }
}
