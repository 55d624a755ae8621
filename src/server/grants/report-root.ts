import { posix } from "node:path";
import { unescape as decodeAddress } from "node:querystring";
import { buffer } from "node:stream/consumers";
import type { Machine } from "../../machine/machine.ts";
import { checkFile, readWithin } from "../api/files.ts";

const MAX_LEVELS = 16;
const MAX_INDEX_BYTES = 4 * 1024 * 1024;
const READ_MS = 5000;
const PAGE_LINK = /<a\s[^<>]*?href=["']([^"'#?:<>]+\.html?)["'#?]/gi;

/**
 * Returns the top folder of the report that a page belongs to, or else the page's own folder. A higher folder counts
 * only if its `index.html` links down to a page here, so neither a page nor a file beside it can widen its grant.
 */
export async function reportRoot(machine: Machine, page: string): Promise<string> {
  let root = posix.join(posix.dirname(page), "/");
  const above: string[] = [];
  for (let at = root; at !== "/" && !posix.basename(at).startsWith(".") && above.length < MAX_LEVELS; ) {
    at = posix.join(at, "../");
    above.push(at);
  }
  const linked = await Promise.all(above.map((folder) => linkedFolders(machine, folder).catch((): string[] => [])));
  for (const [level, folder] of above.entries()) if (linked[level]?.includes(root)) root = folder;
  return root;
}

async function linkedFolders(machine: Machine, folder: string): Promise<string[]> {
  const index = `${folder}index.html`;
  await checkFile(machine, index, MAX_INDEX_BYTES);
  const html = await buffer(readWithin(machine, index, MAX_INDEX_BYTES, AbortSignal.timeout(READ_MS)));
  return [...html.toString().matchAll(PAGE_LINK)].map(([, href = ""]) =>
    posix.join(folder, posix.dirname(decodeAddress(href)), "/"),
  );
}
