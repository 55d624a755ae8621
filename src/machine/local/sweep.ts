import { lstatSync, readdirSync, rmdirSync } from "node:fs";
import { fileTime } from "../../client/clock.ts";
import { namesIn, readPlainFile, removeFile } from "../../client/files.ts";
import { isRequestId } from "../../protocol/id.ts";
import { DETACHED_LIFETIME_MS, MAX_RING_BYTES, SWEEP_AGE_MS } from "../../protocol/limits.ts";
import { launchesFolder, MAILBOXES, mailboxFolder, presenceFolder } from "../../protocol/paths.ts";
import { decodeRing, secondsOf } from "../../protocol/ring.ts";
import { sweepClaims } from "./agents/claims.ts";
import { sweepItems } from "./agents/items.ts";
import { sweepMessages } from "./agents/messages.ts";
import { sweepReviews } from "./reviews.ts";
import { sweepInputs } from "./sweep-inputs.ts";
import { sweepUploads } from "./uploads.ts";

const STARTED_MS = 30 * 86_400_000;

/** Removes what killed processes left behind. A date in the future counts as equally far in the past. */
export function sweep(home: string): void {
  const now = fileTime(home);
  // Only requests' files are removed, because a sandboxed process could swap its mailbox for a link meanwhile.
  for (const mailbox of MAILBOXES) removeOld(mailboxFolder(home, mailbox), now, (name) => isRequestId(idOf(name)));
  sweepInputs(home, now);
  removeOld(presenceFolder(home), now, () => true);
  sweepUploads(home, now);
  sweepLaunches(home, now);
  sweepItems(home, now);
  sweepMessages(home, now);
}

/** Removes old claims and reviews. There can be thousands and none is in the way, so no start waits for this. */
export function sweepRecords(home: string): void {
  const now = fileTime(home);
  sweepClaims(home, now);
  sweepReviews(home, now);
}

function removeOld(folder: string, now: number, isOurs: (name: string) => boolean): void {
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  const names = readdirSync(folder).filter(isOurs);
  const kept = new Set(names.filter((name) => name.endsWith(".ring") && isKept(`${folder}/${name}`, now)).map(idOf));
  for (const name of names.filter((name) => !kept.has(idOf(name)))) {
    const path = `${folder}/${name}`;
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats || Math.abs(now - stats.mtimeMs) < SWEEP_AGE_MS) continue;
    if (!stats.isDirectory()) removeFile(path);
    else if (readdirSync(path).length === 0) rmdirSync(path);
  }
}

/** A script that no pane has run holds a prompt. The mark of one that has run says which pane ovvi may close. */
function sweepLaunches(home: string, now: number): void {
  for (const name of namesIn(launchesFolder(home)).filter((name) => isRequestId(idOf(name)))) {
    const path = `${launchesFolder(home)}/${name}`;
    const age = Math.abs(now - (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? now));
    if (age > (name === idOf(name) ? SWEEP_AGE_MS : STARTED_MS)) removeFile(path);
  }
}

function idOf(name: string): string {
  return name.split(".")[0] ?? "";
}

/** A detached request is kept for a day, and any other for its longest wait. An answer restarts that time. */
function isKept(path: string, now: number): boolean {
  try {
    const ring = decodeRing(readPlainFile(path, MAX_RING_BYTES));
    const answer = lstatSync(path.replace(/ring$/, "exit"), { throwIfNoEntry: false });
    const age = Math.abs(now - (answer ?? lstatSync(path)).mtimeMs);
    return age < (ring?.detached ? DETACHED_LIFETIME_MS : (secondsOf(ring?.longest ?? ring?.timeout) ?? 0) * 1000);
  } catch {
    return false;
  }
}
