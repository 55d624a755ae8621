import type { Anchor } from "./anchor.ts";

export interface Comment {
  id: string;
  /** An absolute path on the scope's machine, or `PLAN`. */
  path: string;
  side: "new" | "old";
  /** A comment on the whole file has no anchor. */
  anchor?: Anchor;
  origin?: Origin;
  text: string;
  /** The text that the person suggests in place of the anchor's lines. */
  suggestion?: string;
  /** The id of the sent comment that this one repeats, with `text` as a reply. */
  replyTo?: string;
}

/** The version of a file that a comment's lines were read in, if that is not the file on disk. */
export interface Origin {
  commit: string;
  /** The file's absolute path in that commit. */
  path: string;
  /** The commit was the branch's base, so the lines are looked for in the new base after a rebase. */
  isBase?: boolean;
}

/** A comment as a round has sent it. */
export interface RoundComment extends Comment {
  /** A hash of its lines, or of its whole file, as they then were. It is empty if the file did not have the lines. */
  fingerprint?: string;
}

export type Verdict = "approved" | "changes";

/** How a review goes to the agent: as the `answer` that it waits for, as a `message`, or as a `copy` that the person pastes. */
export interface Delivery {
  how: "answer" | "message" | "copy";
  /** The agent's name, as it is shown to the person. */
  to?: string;
  /** The id of the item that is answered, or of the message. */
  id?: string;
}

/** The diff that a round showed. Its files are listed beside the round. */
export interface ShownChange {
  /** The commit or the tree that the diff started from. */
  old: string;
  /** The last commit of the work, and the one from which the work began. */
  tip: string;
  fork?: string;
  /** The diff started from an earlier round. */
  isSince?: boolean;
  /** The person had hidden the changes of whitespace. */
  ignoredSpace?: boolean;
}

/** One sending of a review. It is kept on the subject's machine, and never changes. */
export interface Round {
  /** The ids sort in the order of the rounds. */
  id: string;
  /** When the review was sent, in milliseconds since 1970. */
  time: number;
  verdict?: Verdict;
  note: string;
  comments: RoundComment[];
  delivery: Delivery;
  change?: ShownChange;
  /** The text of the file or the plan, as it was shown, is kept beside the round. */
  hasText?: boolean;
}

/** What became of the last review that this listener sent in a scope. */
export interface Outcome {
  time: number;
  verdict?: Verdict;
  comments: number;
  /** The text that the agent is given. */
  text: string;
  delivery: Delivery;
  /** It is `sent` only once the agent has it. If it has `failed`, its comments are unsent. */
  state: "sending" | "sent" | "failed";
  /** The answer is on the agent's machine, where the agent has yet to collect it. */
  isPlaced?: boolean;
  why?: string;
}

/** Where a sent comment's lines are now, and whether they are as they were when it was sent. */
export interface Standing {
  id: string;
  /** The file's path now, if it has been renamed. */
  path?: string;
  line?: number;
  endLine?: number;
  /** It is undefined if that is not known. */
  isUnchanged?: boolean;
}
