import { lstatSync, readdirSync } from "node:fs";
import { MAX_PRESENCE_BYTES, PRESENCE_LIFETIME_MS } from "../protocol/limits.ts";
import { presenceFolder } from "../protocol/paths.ts";
import { decodePresence, isPresenceOf, type Presence } from "../protocol/presence.ts";
import { readPlainFile } from "./files.ts";

/** The listeners that serve this host now, leaving out the file named `except`. */
export function readPresence(home: string, host: string, except?: string): Presence[] {
  const folder = presenceFolder(home);
  let names: string[];
  try {
    names = readdirSync(folder);
  } catch {
    return [];
  }
  const listeners: Presence[] = [];
  for (const name of names) {
    const presence = name !== except && isPresenceOf(host, name) && readIfFresh(`${folder}/${name}`);
    if (presence) listeners.push(presence);
  }
  return listeners;
}

export function readIfFresh(path: string): Presence | undefined {
  try {
    if (Date.now() - lstatSync(path).mtimeMs > PRESENCE_LIFETIME_MS) return undefined;
    return decodePresence(readPlainFile(path, MAX_PRESENCE_BYTES).toString());
  } catch {
    return undefined;
  }
}
