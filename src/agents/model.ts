/** One change to a file, as the hunks of a unified diff, each with its `@@` line. */
export interface FileEdit {
  path: string;
  hunks: string;
}

/**
 * One thing in a conversation. Entries with the same id are one, their fields merged, and it stands where the earliest
 * does. So a tool's result joins its call, whichever of the two is read first.
 */
export interface ChatEntry {
  id: string;
  /** A `note` is the harness's: a compaction, an interruption, an error. */
  kind: "prompt" | "answer" | "thinking" | "tool" | "note";
  /** Markdown for an answer or thinking. For a tool, one line on what it was asked. */
  text?: string;
  tool?: string;
  input?: string;
  output?: string;
  /** Absent while a tool runs. */
  failed?: boolean;
  edits?: FileEdit[];
}

export interface ChatPage {
  /** Oldest first. */
  entries: ChatEntry[];
  /** Set when these take the place of all that came before. */
  reset?: true;
  /** With a reset or an older page: where the page before it begins, or null at the conversation's start. */
  older?: string | null;
}

/** One conversation, wherever its agent keeps it. */
export interface Transcript {
  /** The latest page as a reset, even when there is nothing yet, and then what is added. */
  follow(signal: AbortSignal): AsyncIterable<ChatPage>;
  older(cursor: string, signal: AbortSignal): Promise<ChatPage>;
}
