import { lstatSync, readdirSync, rmdirSync } from "node:fs";
import { readPlainFile, removeFile } from "../../client/files.ts";
import { isRequestId } from "../../protocol/id.ts";
import { DETACHED_LIFETIME_MS, MAX_RING_BYTES, SWEEP_AGE_MS } from "../../protocol/limits.ts";
import { MAILBOXES, mailboxFolder, presenceFolder } from "../../protocol/paths.ts";
import { decodeRing } from "../../protocol/ring.ts";

/** Removes what killed processes left behind. */
export function sweep(home: string): void {
  // Only a request's files: a sandboxed process could swap its folder for a link while this runs.
  for (const mailbox of MAILBOXES) removeOld(mailboxFolder(home, mailbox), (name) => isRequestId(idOf(name)));
  removeOld(presenceFolder(home), () => true);
}

function removeOld(folder: string, isOurs: (name: string) => boolean): void {
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  const names = readdirSync(folder).filter(isOurs);
  const kept = new Set(names.filter((name) => name.endsWith(".ring") && isKept(`${folder}/${name}`)).map(idOf));
  for (const name of names.filter((name) => !kept.has(idOf(name)))) {
    const path = `${folder}/${name}`;
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats || Date.now() - stats.mtimeMs < SWEEP_AGE_MS) continue;
    if (!stats.isDirectory()) removeFile(path);
    else if (readdirSync(path).length === 0) rmdirSync(path);
  }
}

function idOf(name: string): string {
  return name.split(".")[0] ?? "";
}

/** A detached request lasts a day, and its answer a day from when it came. So does a wait that was meant to be long. */
function isKept(path: string): boolean {
  try {
    const ring = decodeRing(readPlainFile(path, MAX_RING_BYTES));
    const answer = lstatSync(path.replace(/ring$/, "exit"), { throwIfNoEntry: false });
    const age = Date.now() - (answer ?? lstatSync(path)).mtimeMs;
    return age < (ring?.detached ? DETACHED_LIFETIME_MS : Number(ring?.longest ?? ring?.timeout) * 1000);
  } catch {
    return false;
  }
}
