import type { Anchor } from "./anchor.ts";

export interface Comment {
  id: string;
  /** Absolute, on its scope's machine, or `PLAN`. */
  path: string;
  side: "new" | "old";
  /** A comment on the whole file has none. */
  anchor?: Anchor;
  text: string;
  /** To take the place of the anchor's lines. */
  suggestion?: string;
}

export type Verdict = "approved" | "changes";

/**
 * How a review reached the agent: as the `answer` that it waited for, by its own `channel`, `typed` in, or not at all.
 * An `unsure` one was on its way, but the agent was not seen to take it.
 */
export interface Delivery {
  how: "answer" | "channel" | "typed" | "unsure" | "copy";
  /** The agent, in words. */
  to?: string;
  /** What went wrong. */
  why?: string;
}

/** The last review that was sent in a scope. */
export interface Round {
  /** In milliseconds since 1970. */
  time: number;
  verdict?: Verdict;
  note: string;
  comments: Comment[];
  /** What the agent was given. */
  text: string;
  delivery: Delivery;
}
