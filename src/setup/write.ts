import { chmodSync, existsSync, lstatSync, mkdirSync, renameSync, statSync, unlinkSync } from "node:fs";
import { basename, dirname } from "node:path";
import { createFile, removeFile } from "../client/files.ts";
import { copyInPlace, sharesEdits } from "../machine/local/hard-links.ts";
import { removeIfEmpty } from "../machine/local/own-files.ts";
import { whyUnwritable } from "../machine/local/writable.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import type { PlannedEdit } from "./edit.ts";
import type { RemovalPlan } from "./plan.ts";

const ADVICE = {
  apply: "make it writable, or add by hand what `ovvi setup <agent>` prints without --write",
  remove: "make it writable, or take ovvi's part out by hand",
};

/** An edit whose texts are on disk already, so that applying it and undoing it are each one step. */
interface Staged {
  path: string;
  real: string;
  /** The temporary file with the new text. It is absent when the file is to be removed. */
  next?: string;
  /** The temporary file with the old text. It is absent when the file is new. */
  previous?: string;
}

/** Says which file is known to be unwritable, and why. A file is replaced through its folder, so both must be writable. */
export function obstacleTo(edits: readonly PlannedEdit[]): string | undefined {
  for (const { path, real } of edits) {
    const obstacle = whyUnwritable(real) ?? whyUnwritable(dirname(real));
    if (!obstacle) continue;
    const link = real === path ? "" : `it leads to ${real}, and `;
    const cause = link + obstacle.replace(`${real} is`, () => (link ? "that is" : "it is"));
    return `cannot edit ${path}, so nothing is changed: ${cause}`;
  }
  return undefined;
}

export function checkEdits(edits: readonly PlannedEdit[], way: keyof typeof ADVICE): void {
  const obstacle = obstacleTo(edits);
  if (obstacle) throw new OvviError("failed", `${obstacle}; ${ADVICE[way]}`);
}

/** Makes all of the edits, or none. */
export function writeEdits(edits: readonly PlannedEdit[], way: keyof typeof ADVICE): void {
  checkEdits(edits, way);
  const [drafts, madeFolders]: [string[], string[]] = [[], []];
  const done: Staged[] = [];
  let current = "";
  try {
    const staged = edits.map((edit) => {
      current = edit.path;
      return stage(edit, drafts, madeFolders);
    });
    for (const edit of staged) {
      current = edit.path;
      put(edit.next, edit.real);
      done.push(edit);
    }
  } catch (error) {
    const stuck = done.filter((edit) => !takeBack(edit)).map(({ path }) => path);
    const outcome =
      stuck.length > 0 ? `and cannot undo the change to ${stuck.join(", ")}` : "so no settings are changed";
    throw new OvviError(
      "failed",
      `cannot edit ${current}, ${outcome}: ${messageOf(error).replace(/^E[A-Z]+: (.*?), \w+ '.*/s, "$1")}`,
    );
  } finally {
    drafts.forEach(removeFile);
    const folders = edits.map(({ path }) => dirname(path));
    const isOwn = (folder: string): boolean => basename(folder) === "ovvi";
    const inner = folders.filter((folder) => isOwn(dirname(folder)) && folders.includes(dirname(folder)));
    const ownFolders = [...inner, ...folders.filter(isOwn)];
    for (const folder of [...madeFolders.reverse(), ...ownFolders]) removeIfEmpty(folder);
  }
}

export function writeRemoval({ edits, made }: RemovalPlan): void {
  writeEdits(edits, "remove");
  for (const folder of made) removeIfEmpty(folder);
}

function stage(
  { path, real, onDisk: { before, after } }: PlannedEdit,
  drafts: string[],
  madeFolders: string[],
): Staged {
  makeFolder(dirname(real), madeFolders);
  function draftOf(text: string | undefined): string | undefined {
    if (text === undefined) return undefined;
    const draft = `${real}.${crypto.randomUUID().slice(0, 8)}.tmp`;
    drafts.push(draft);
    createFile(draft, text);
    if (before !== undefined) chmodSync(draft, statSync(real).mode);
    return draft;
  }
  // A link is the person's, so its target is emptied instead of removed.
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return { path, real, next: draftOf(isLink ? (after ?? "") : after), previous: draftOf(before) };
}

function put(draft: string | undefined, real: string): void {
  if (!draft) unlinkSync(real);
  else if (sharesEdits(real)) copyInPlace(draft, real);
  else renameSync(draft, real);
}

function takeBack({ previous, real }: Staged): boolean {
  try {
    put(previous, real);
    return true;
  } catch {
    return false;
  }
}

function makeFolder(folder: string, made: string[]): void {
  if (existsSync(folder)) return;
  makeFolder(dirname(folder), made);
  mkdirSync(folder);
  made.push(folder);
}
