import type { ChatEntry } from "../../agents/model.ts";

/** Fewer calls than this are no shorter when folded. */
const LEAST_CALLS = 2;

/**
 * Entries that follow each other. A run is folded to a line. It has the agent's calls between two things that anyone
 * said, with its thinking, or else rewound turns.
 */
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
    const isJoined =
      before && (before.rewound || entry.rewound ? before.rewound === entry.rewound : isWork(before) && isWork(entry));
    if (isJoined) groups.at(-1)?.push(entry);
    else groups.push([entry]);
  }
  return groups.map((entries) => ({
    entries,
    isRun: entries[0]?.rewound === true || entries.filter(({ kind }) => kind === "tool").length >= LEAST_CALLS,
  }));
}
