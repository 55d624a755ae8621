import { posix } from "node:path";
import { gather } from "../../machine/files.ts";
import type { Machine } from "../../machine/machine.ts";
import { OvviError } from "../../protocol/errors.ts";
import { ANY_SIZE, checkFile } from "../api/files.ts";
import { archiveOf } from "./archive.ts";
import { readSpan } from "./file-span.ts";

export interface Download {
  /** The file name that the browser saves the download under. */
  name: string;
  headers: Record<string, string>;
  read(signal: AbortSignal): AsyncIterable<Uint8Array>;
}

/** Prepares a file, or a folder's archive. It fails early, because a browser does not show why a download failed. */
export async function prepareDownload(machine: Machine, path: string, signal: AbortSignal): Promise<Download> {
  const found = await machine.files.stat({ path });
  if (found?.kind === "folder") {
    if (!(await machine.process.which({ program: "tar" })))
      throw new OvviError("failed", `${machine.name} has no tar, which makes a folder's archive`);
    const name = `${posix.basename(path) || "root"}.tar.gz`;
    return { name, headers: attachment(name), read: (signal) => archiveOf(machine, found.real, signal) };
  }
  const { real, size } = await checkFile(machine, path, ANY_SIZE);
  // Only opening a file tells whether it may be read.
  await gather(machine.files.read({ path: real, limit: 0, end: 0 }, signal), 0);
  const name = posix.basename(path);
  return {
    name,
    headers: { ...attachment(name), "Content-Length": String(size) },
    read: (signal) => readSpan(machine, { path: real, start: 0, end: size }, signal),
  };
}

function attachment(name: string): Record<string, string> {
  const escaped = encodeURIComponent(name.toWellFormed()).replace(
    /['()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16)}`,
  );
  return {
    "Content-Type": "application/octet-stream",
    "Content-Disposition": `attachment; filename*=UTF-8''${escaped}`,
  };
}
