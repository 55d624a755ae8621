import { hash } from "node:crypto";
import { posix } from "node:path";
import { gather } from "../machine/files.ts";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { type Decoded, decode } from "../text/decode.ts";
import { MAX_FILE_BYTES } from "./read-text.ts";

export interface Editable {
  /** The path with every symlink resolved. */
  path: string;
  /** The file's SHA-256, or null for a file that does not exist yet. */
  hash: string | null;
  content: Decoded;
}

/** Reads a file that need not exist. Throws if an edit of the file could not be saved. */
export async function readEditable({ files, name }: Machine, given: string): Promise<Editable> {
  const refuse = (fault: string): OvviError => new OvviError("bad_argument", `cannot edit ${given}: ${fault}`);
  const found = await files.stat({ path: given });
  if (found && found.kind !== "file") throw refuse("it is not a regular file");
  if (found && found.size > MAX_FILE_BYTES) throw refuse(`it is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB`);
  const folder = await files.stat({ path: posix.dirname(found?.real ?? given) });
  if (folder?.kind !== "folder") throw refuse(`its folder does not exist on ${name}`);
  if (found?.writable === false) throw refuse("it is read-only");
  if (!folder.writable) throw refuse("its folder is read-only");

  const path = found?.real ?? posix.join(folder.real, posix.basename(given));
  const limit = MAX_FILE_BYTES;
  const bytes = found && (await gather(files.read({ path, limit }, new AbortController().signal), limit));
  const content = decode(bytes ?? new Uint8Array());
  if (!content?.utf8) throw refuse("it is not UTF-8 text");
  return { path, hash: bytes && hash("sha256", bytes), content };
}
