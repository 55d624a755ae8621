import type { Round, RoundComment } from "./comment.ts";

/** A sent comment, and each reply with which it was sent again. */
export interface SentThread {
  id: string;
  /** The last entry's comment, whose lines are the thread's. */
  comment: RoundComment;
  entries: { comment: RoundComment; round: Round; number: number }[];
}

/** Returns the threads in the order in which they began. */
export function threadsOf(rounds: readonly Round[]): SentThread[] {
  const threads = new Map<string, SentThread>();
  for (const [at, round] of rounds.entries()) {
    for (const comment of round.comments) {
      const id = comment.replyTo ?? comment.id;
      threads.set(id, {
        id,
        comment,
        entries: [...(threads.get(id)?.entries ?? []), { comment, round, number: at + 1 }],
      });
    }
  }
  return [...threads.values()];
}
