import { useRef, useState } from "preact/hooks";
import type { Comment, Outcome } from "../../comments/comment.ts";
import { printable } from "../../protocol/text.ts";

const DISMISSED_KEY = "ovvi.review.dismissed";

/** Whether a text that failed to go still has all that the person has typed. */
export function isAllIn(text: string, note: string, comments: readonly Comment[]): boolean {
  const typed = [note, ...comments.flatMap((comment) => [comment.text, comment.suggestion ?? ""])];
  return typed.every((words) => text.includes(printable(words.trim())));
}

/** Returns the last outcome while it is news: until it is dismissed, or if it went well, until the card is left. */
export function useOutcome(outcome: Outcome | undefined, scope: string): [Outcome | undefined, () => void] {
  const key = `${DISMISSED_KEY} ${scope}`;
  const openedAt = useRef(Date.now());
  const [dismissed, setDismissed] = useState(sessionStorage.getItem(key));
  const name = `${outcome?.time} ${outcome?.state}`;
  function dismiss(): void {
    sessionStorage.setItem(key, name);
    setDismissed(name);
  }
  const isNews = outcome && name !== dismissed && (outcome.state !== "sent" || outcome.time > openedAt.current);
  return [isNews ? outcome : undefined, dismiss];
}
