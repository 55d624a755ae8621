import { lstatSync, readdirSync, rmdirSync } from "node:fs";
import { removeFile } from "../../client/files.ts";
import { isRequestId } from "../../protocol/id.ts";
import { SWEEP_AGE_MS } from "../../protocol/limits.ts";
import { MAILBOXES, mailboxFolder, presenceFolder } from "../../protocol/paths.ts";

/** Removes what killed processes left behind. */
export function sweep(home: string): void {
  // Only a request's files: a sandboxed process could swap its folder for a link while this runs.
  for (const mailbox of MAILBOXES)
    removeOld(mailboxFolder(home, mailbox), (name) => isRequestId(name.split(".")[0] ?? ""));
  removeOld(presenceFolder(home), () => true);
}

function removeOld(folder: string, isOurs: (name: string) => boolean): void {
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  for (const name of readdirSync(folder).filter(isOurs)) {
    const path = `${folder}/${name}`;
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats || Date.now() - stats.mtimeMs < SWEEP_AGE_MS) continue;
    if (!stats.isDirectory()) removeFile(path);
    else if (readdirSync(path).length === 0) rmdirSync(path);
  }
}
