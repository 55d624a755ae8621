import { lstatSync } from "node:fs";
import { MAX_PRESENCE_BYTES, PRESENCE_LIFETIME_MS } from "../protocol/limits.ts";
import { presenceFolder } from "../protocol/paths.ts";
import { decodePresence, isPresenceOf, type Presence } from "../protocol/presence.ts";
import { fileTime } from "./clock.ts";
import { namesIn, readPlainText } from "./files.ts";

/** Returns the listeners that serve this host now, leaving out the file named `except`. */
export function readPresence(home: string, host: string, except?: string): Presence[] {
  const folder = presenceFolder(home);
  const listeners: Presence[] = [];
  for (const name of namesIn(folder)) {
    const presence = name !== except && isPresenceOf(host, name) && readIfFresh(home, `${folder}/${name}`);
    if (presence) listeners.push(presence);
  }
  return listeners;
}

export function readIfFresh(home: string, path: string): Presence | undefined {
  try {
    const mtimeMs = lstatSync(path).mtimeMs;
    // The local clock is tried first, because asking the disk for its time costs a write.
    if (!isFresh(mtimeMs, Date.now()) && !isFresh(mtimeMs, fileTime(home))) return undefined;
    return decodePresence(readPlainText(path, MAX_PRESENCE_BYTES));
  } catch {
    return undefined;
  }
}

function isFresh(written: number, now: number): boolean {
  return Math.abs(now - written) <= PRESENCE_LIFETIME_MS;
}
