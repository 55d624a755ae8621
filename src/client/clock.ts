import { lstatSync } from "node:fs";
import { cacheFolder, mailboxFolder } from "../protocol/paths.ts";
import { createFile, removeFile } from "./files.ts";

const TRUSTED_MS = 5000;
/** File times are coarser than the clock, so a smaller difference than this counts as none. */
const GRAIN_MS = 50;

const measured = new Map<string, { at: number; ahead: number }>();

/** Returns the time that a file written in this home now would get. A network disk uses its server's clock. */
export function fileTime(home: string, now = Date.now()): number {
  let last = measured.get(home);
  if (!last || Math.abs(now - last.at) > TRUSTED_MS) {
    // A sandboxed caller can write only in the sandbox mailbox.
    const ahead = aheadIn(cacheFolder(home)) ?? aheadIn(mailboxFolder(home, "sandbox")) ?? last?.ahead;
    if (ahead === undefined) return now;
    last = { at: now, ahead };
    measured.set(home, last);
  }
  return now + last.ahead;
}

function aheadIn(folder: string): number | undefined {
  const path = `${folder}/${crypto.randomUUID()}.tmp`;
  try {
    const before = Date.now();
    createFile(path, "");
    const mtimeMs = lstatSync(path).mtimeMs;
    const ahead = mtimeMs - Math.min(Math.max(mtimeMs, before), Date.now());
    return Math.abs(ahead) < GRAIN_MS ? 0 : ahead;
  } catch {
    return undefined;
  } finally {
    removeFile(path);
  }
}
