/** A longer record of a file of JSON lines is left out. */
export const MAX_RECORD_BYTES = 16 * 1024 * 1024;

/** An image in a conversation. Its bytes are read only when someone looks at it. */
export interface ChatImage {
  id: string;
  /** The media type, which only a PNG, JPEG, GIF or WebP image has. */
  type?: string;
  bytes: number;
}

/** One change to a file, as the hunks of a unified diff, each with its `@@` line. */
export interface FileEdit {
  path: string;
  hunks: string;
}

/**
 * One item of a conversation. Entries with the same id are merged into one, at the position of the earliest. So a
 * tool's result joins its call, whichever of the two is read first.
 */
export interface ChatEntry {
  id: string;
  /**
   * A `note` comes from the agent's program, and reports a compaction, an interruption or an error. An `output` is what
   * a slash command printed. `images` holds those that the agent stores apart from their prompt or their tool's result.
   */
  kind: "prompt" | "answer" | "thinking" | "tool" | "note" | "output" | "images";
  /** The Markdown of an answer or of thinking, or a one-line summary of a tool's input. */
  text?: string;
  tool?: string;
  input?: string;
  output?: string;
  /** This field is absent while the tool runs. */
  failed?: boolean;
  /** The call failed because the person or a rule refused it, so it never ran. */
  denied?: boolean;
  /** What the tool asked the person, and what they answered. */
  answers?: { question: string; answer: string }[];
  edits?: FileEdit[];
  images?: ChatImage[];
  /** Set on a shell command that the person ran with `!`, and on `images` that they attached. */
  byPerson?: boolean;
  /** The person has gone back to before this entry, so the agent no longer has it. */
  rewound?: boolean;
}

export interface ChatPage {
  /** The entries, oldest first. */
  entries: ChatEntry[];
  /** Set when these entries replace all earlier ones. */
  reset?: true;
  /** The cursor of the previous page, or null at the conversation's start. Only resets and older pages have it. */
  older?: string | null;
  /** Set if ovvi does not know which conversation the agent is in. */
  unknown?: true;
}

/** One conversation, wherever its agent keeps it. */
export interface Transcript {
  /** Yields the latest page as a reset, even if it is empty, and then the entries that are added. */
  follow(signal: AbortSignal): AsyncIterable<ChatPage>;
  older(cursor: string, signal: AbortSignal): Promise<ChatPage>;
  /** Returns the bytes of an entry's image, or undefined if the conversation no longer has it. */
  image(id: string, signal: AbortSignal): Promise<Uint8Array | undefined>;
  /** Returns the name that the agent's program has for the conversation, or else its first prompt. */
  title(signal: AbortSignal): Promise<string | undefined>;
}

/** A slash command, such as the `/clear` that began the conversation, says nothing of its subject. */
export function isSubject({ kind, text }: { kind: string; text?: string }): boolean {
  return kind === "prompt" && Boolean(text) && !/^\/[\w:-]+(\s|$)/.test(text ?? "");
}
