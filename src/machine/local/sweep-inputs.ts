import { lstatSync, renameSync, rmdirSync } from "node:fs";
import { namesIn, removeFile } from "../../client/files.ts";
import { isRequestId } from "../../protocol/id.ts";
import { SAVED_INPUT_LIFETIME_MS } from "../../protocol/limits.ts";
import { cacheFolder, MAILBOXES, mailboxFolder, SAVED_INPUT_ENDING } from "../../protocol/paths.ts";

/** Removes the old files of `ovvi open -`. */
export function sweepInputs(home: string, now: number): void {
  for (const mailbox of MAILBOXES) {
    const folder = mailboxFolder(home, mailbox);
    for (const name of namesIn(folder)) {
      if (!name.endsWith(SAVED_INPUT_ENDING) || !isRequestId(name.slice(0, -SAVED_INPUT_ENDING.length))) continue;
      const stats = lstatSync(`${folder}/${name}`, { throwIfNoEntry: false });
      if (stats && Math.abs(now - stats.mtimeMs) >= SAVED_INPUT_LIFETIME_MS)
        removeFolder(`${folder}/${name}`, `${cacheFolder(home)}/${name}`);
    }
  }
}

/** Moves the folder to `aside`, where no sandboxed process can swap it for a link, and removes it there. */
function removeFolder(path: string, aside: string): void {
  try {
    renameSync(path, aside);
    if (lstatSync(aside).isDirectory()) {
      for (const name of namesIn(aside)) removeFile(`${aside}/${name}`);
      rmdirSync(aside);
    } else removeFile(aside);
  } catch {
    // Another listener was quicker, or the folder holds more than a client puts there.
  }
}
