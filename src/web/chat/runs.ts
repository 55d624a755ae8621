import type { ChatEntry } from "../../agents/model.ts";

/** Fewer calls than this are no shorter when folded. */
const LEAST_CALLS = 2;

/** Entries that follow each other. A run is the agent's calls between two things that anyone said, with its thinking. */
export interface Stretch {
  entries: ChatEntry[];
  isRun: boolean;
}

function isWork({ kind, byPerson }: ChatEntry): boolean {
  return (kind === "tool" || kind === "thinking" || kind === "images") && !byPerson;
}

export function stretchesOf(entries: readonly ChatEntry[]): Stretch[] {
  const groups: ChatEntry[][] = [];
  for (const [at, entry] of entries.entries()) {
    const before = entries[at - 1];
    if (before && isWork(before) && isWork(entry)) groups.at(-1)?.push(entry);
    else groups.push([entry]);
  }
  return groups.map((entries) => ({
    entries,
    isRun: entries.filter(({ kind }) => kind === "tool").length >= LEAST_CALLS,
  }));
}
