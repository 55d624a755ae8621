import type { Environment } from "../protocol/paths.ts";
import type { RecordReader } from "./lines.ts";

/** What one record says of its whole conversation. */
export interface RecordFacts {
  folder?: string;
  branch?: string;
  title?: string;
  /** A name that the person chose, which comes before the program's own. */
  chosenTitle?: string;
  /** The conversation is a subagent's, and so not the person's to resume. */
  hidden?: boolean;
}

/** Gives each JSON line of the small files that match a glob in one of the program's folders. */
export type ReadRecords = (glob: string) => Record<string, unknown>[];

/** How to find the past conversations of an agent that keeps each in a file of JSON lines. */
export interface FileHistory {
  /** The program's own folders. */
  folders(home: string, env: Environment): string[];
  /** Matches the transcripts in such a folder. */
  glob: string;
  /** Finds the conversation's id in a transcript's path, or else at the start of its first line. */
  id: RegExp | { inStart: RegExp };
  /** Matches the start of a line that holds no prompt, answer, call or fact. It only saves time. */
  skips: RegExp;
  /** The ways in which a line that names the conversation begins. */
  names?: string[];
  read: RecordReader;
  facts(record: unknown): RecordFacts;
  /** A small file that says more of the conversation. Its path is from the transcript's folder. */
  beside?: { path: string; facts(text: string): RecordFacts };
  /** Matches a name in the transcript's folder that has the id of a process which has had the conversation open. */
  holder?: RegExp;
  /** Lists the titles that are kept outside the transcripts, by id, the oldest first. */
  titles?(records: ReadRecords): { id: unknown; title: unknown }[];
  /** Lists the conversations that a process has had open, and may still have. */
  open?(records: ReadRecords): { id: unknown; pid: unknown }[];
  /** Returns the path, in the program's folder, of the file that a process locks while it has the conversation open. */
  lock?(id: string): string;
}

/** How to find the past conversations of an agent that keeps them all in one SQLite database. */
export interface DatabaseHistory {
  database(home: string, env: Environment): string;
  /** Selects `id`, `folder`, `title` and `time` of each conversation. */
  conversations: string;
  /** Selects the `kind` and `text` of each prompt, answer and call in the conversation `?1`, the oldest first. */
  entries: string;
}

export type History = FileHistory | DatabaseHistory;
