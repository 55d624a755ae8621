import type { Anchor } from "./anchor.ts";

export interface Comment {
  id: string;
  /** An absolute path on the scope's machine, or `PLAN`. */
  path: string;
  side: "new" | "old";
  /** A comment on the whole file has no anchor. */
  anchor?: Anchor;
  text: string;
  /** The text that the person suggests in place of the anchor's lines. */
  suggestion?: string;
}

export type Verdict = "approved" | "changes";

/**
 * How a review reached the agent: as the `answer` that it waited for, or by a `channel` as a message. `copy` means that
 * it was not sent. A stored round may also have been `typed` in, or be `unsure` if the agent was not seen to take it.
 */
export interface Delivery {
  how: "answer" | "channel" | "typed" | "unsure" | "copy";
  /** The agent's name, as it is shown to the person. */
  to?: string;
  /** The message's id. */
  message?: string;
  /** What went wrong. */
  why?: string;
}

/** The last review that was sent in a scope. */
export interface Round {
  /** When the review was sent, in milliseconds since 1970. */
  time: number;
  verdict?: Verdict;
  note: string;
  comments: Comment[];
  /** The text that the agent was given. */
  text: string;
  delivery: Delivery;
}
