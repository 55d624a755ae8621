import type { ChatEntry, ChatPage } from "../../agents/model.ts";

/** Entries are drawn in batches, because a page can hold hundreds, and drawing them all takes most of a second. */
const BATCH = 40;

/** As much of a conversation as the page has read. */
export interface History {
  /** The entries by id, oldest first. An entry that has not changed stays the same object. */
  entries: ReadonlyMap<string, ChatEntry>;
  /** How many of the oldest entries are not drawn until the person scrolls up. */
  undrawn: number;
  older: string | null;
}

function merged(entries: Iterable<ChatEntry>): Map<string, ChatEntry> {
  const byId = new Map<string, ChatEntry>();
  for (const entry of entries) {
    const earlier = byId.get(entry.id);
    byId.set(entry.id, earlier ? { ...earlier, ...entry } : entry);
  }
  return byId;
}

export function withNewer(history: History | undefined, page: ChatPage): History {
  if (history && !page.reset) return { ...history, entries: merged([...history.entries.values(), ...page.entries]) };
  const entries = merged(page.entries);
  // A pane that comes back into view gets a reset, and what was being read should still be drawn.
  const undrawn = Math.min(entries.size - BATCH, history?.entries.size ? history.undrawn : entries.size);
  return { entries, undrawn: Math.max(0, undrawn), older: page.older ?? null };
}

export function withOlder(history: History, pages: readonly ChatPage[]): History {
  const entries = merged([...pages.flatMap((page) => page.entries), ...history.entries.values()]);
  return withMoreDrawn({ entries, undrawn: entries.size - history.entries.size, older: pages.at(-1)?.older ?? null });
}

export function withMoreDrawn(history: History): History {
  return { ...history, undrawn: Math.max(0, history.undrawn - BATCH) };
}

/** Returns the entries to draw. A tool's result is left out until its call, on an older page, has been read. */
export function drawnEntries({ entries, undrawn }: History): ChatEntry[] {
  return [...entries.values()]
    .slice(undrawn)
    .filter(({ kind, tool, text, images }) => (kind === "tool" ? tool : text || images));
}
