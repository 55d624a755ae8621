import type { Entry, Page } from "../../agents/model.ts";

/** As much of a conversation as the page has read. */
export interface History {
  /** By id, oldest first. An entry that has not changed stays the same object. */
  entries: ReadonlyMap<string, Entry>;
  older: string | null;
}

function merged(entries: Iterable<Entry>): Map<string, Entry> {
  const byId = new Map<string, Entry>();
  for (const entry of entries) {
    const earlier = byId.get(entry.id);
    byId.set(entry.id, earlier ? { ...earlier, ...entry } : entry);
  }
  return byId;
}

export function withNewer(history: History | undefined, page: Page): History {
  if (page.reset || !history) return { entries: merged(page.entries), older: page.older ?? null };
  return { ...history, entries: merged([...history.entries.values(), ...page.entries]) };
}

export function withOlder(history: History, pages: readonly Page[]): History {
  const entries = merged([...pages.flatMap((page) => page.entries), ...history.entries.values()]);
  return { entries, older: pages.at(-1)?.older ?? null };
}

/** A tool's result waits for its call, which is on an older page. */
export function shownOf({ entries }: History): Entry[] {
  return [...entries.values()].filter(({ kind, tool, text }) => (kind === "tool" ? tool : text));
}
