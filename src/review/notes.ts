import { withoutBranch } from "../comments/scope.ts";
import type { Drafts } from "../store/drafts.ts";
import type { ReviewRecords } from "../store/reviews.ts";

const KEY = "note ";

/** Puts words at the start of a scope's note, which is a draft like any other that the page keeps. */
export function addToNote(drafts: Drafts, scope: string, words: string): void {
  const typed = noteOf(drafts, scope);
  if (words.trim() === "" || typed.includes(words)) return;
  drafts.keep({ key: KEY + scope, title: "Note on a review" }, typed ? `${words}\n\n${typed}` : words);
}

/** Undoes `addToNote`, unless the person has changed those words. */
export function takeFromNote(drafts: Drafts, scope: string, words: string): void {
  const typed = noteOf(drafts, scope);
  if (words.trim() === "" || !typed.startsWith(words)) return;
  drafts.drop(KEY + scope);
  addToNote(drafts, scope, typed.slice(words.length).trimStart());
}

export function noteOf(drafts: Drafts, scope: string): string {
  return drafts.read(KEY + scope)?.text ?? "";
}

/** Whether the person has written a comment or a note in the scope that no agent has yet. */
export function hasUnsent(records: ReviewRecords, drafts: Drafts, scope: string): boolean {
  return records.hasComments(scope) || drafts.read(KEY + scope) !== undefined;
}

export function moveNote(drafts: Drafts, from: string, to: string): void {
  addToNote(drafts, to, noteOf(drafts, from));
  drafts.drop(KEY + from);
}

/** Returns every scope of the same file or repository that has a note. */
export function scopesWithNotes(drafts: Drafts, scope: string): string[] {
  return drafts.keysFrom(KEY + withoutBranch(scope).slice(0, -1)).map((key) => key.slice(KEY.length));
}
