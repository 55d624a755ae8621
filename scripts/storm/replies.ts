import type { Verdict } from "../../src/comments/comment.ts";
import { LISTENERS } from "./world.ts";

// All that the person says fits only one item at one listener, so whoever hears it can tell where it came from.

function lotOf(text: string, sides: number): number {
  return Number(Bun.hash(text) % BigInt(sides));
}

/** The person answers a third of the items at each listener, and a third at both at once. */
export function answerersOf(token: string): string[] {
  const lot = lotOf(token, LISTENERS.length + 1);
  return lot < LISTENERS.length ? LISTENERS.slice(lot, lot + 1) : LISTENERS;
}

export function replyTo(token: string, listener: string): string {
  return `re: ${token} at ${listener}`;
}

/** Returns the listener at which those words were the reply to that token. */
export function giverOf(words: unknown, token: string): string | undefined {
  return LISTENERS.find((listener) => words === replyTo(token, listener));
}

export function commentOn(token: string, listener: string): string {
  return `on ${token} at ${listener}`;
}

export function verdictFor(token: string, listener: string): Verdict {
  return lotOf(replyTo(token, listener), 2) === 0 ? "approved" : "changes";
}

export function decisionOn(token: string, listener: string): { behavior: string; message?: string } | null {
  const message = replyTo(token, listener);
  return [{ behavior: "allow" }, { behavior: "deny", message }][lotOf(message, 3)] ?? null;
}
