import type { Search } from "./search.ts";

export interface Summary {
  folder: string;
  branch?: string;
  title: string;
  lastAnswer: string;
}

/** One past conversation, of which nothing has been read yet. */
export interface StoredConversation {
  id: string;
  source: string;
  time: number;
  runs(): boolean;
  /** Offers the search the conversation's title and texts, until it has found all its words. */
  search(search: Search): void;
  /** Returns undefined for a conversation in which the person has said nothing. */
  summary(): Summary | undefined;
}
