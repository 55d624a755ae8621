import type { Machine } from "../machine/machine.ts";
import { decode } from "../text/decode.ts";

export const MAX_FILE_BYTES = 32 * 1024 * 1024;

/** Returns a file's text as a card shows it, or undefined if the file is missing, binary or over `limit`. */
export async function readText({ files }: Machine, path: string, limit = MAX_FILE_BYTES): Promise<string | undefined> {
  const found = await files.stat({ path });
  if (found?.kind !== "file" || found.size > limit) return undefined;
  return decode(Buffer.concat(await Array.fromAsync(files.read({ path, limit }, new AbortController().signal))))?.text;
}
