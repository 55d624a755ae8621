import type { PendingItem } from "../../attention/kinds/table.ts";
import { subjectOf } from "../../comments/scope.ts";
import { brief } from "../../protocol/text.ts";
import type { Row } from "../state/rows.ts";

const TITLE_LENGTH = 50;

interface Shown {
  scope: string;
  title: string;
  /** The card's argument. */
  arg?: string;
  /** Whether the screen shows what the review asks about. */
  isAsked: boolean;
}

/** An agent's title is often a whole prompt, which would run into the words that follow it. */
export function askerName(row: Row | undefined): string | undefined {
  return row?.agent?.title ? `“${brief(row.title, TITLE_LENGTH)}”` : row?.title;
}

/** Says who waits for a review. `isOffBranch` means that its folder has another branch checked out by now. */
export function describeWait(
  asked: PendingItem,
  { scope, title, arg, isAsked }: Shown,
): { words: string; isOffBranch: boolean } {
  const payload = asked.kind === "review" ? asked.payload : undefined;
  const subject = payload && (!isAsked || payload.title !== title) && payload.title;
  const waits = `${asked.source} waits for your review${subject ? ` of “${subject}”` : ""}`;
  const [wanted, shown] = [payload?.checkout?.branch, subjectOf(scope).branch];
  if (isAsked || payload?.arg !== arg || !wanted || wanted === shown) return { words: waits, isOffBranch: false };
  return {
    words: `${waits}, but the folder now has ${shown ?? "another commit"} checked out. Check out ${wanted} again, or dismiss the review.`,
    isOffBranch: true,
  };
}
