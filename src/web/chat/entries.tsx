import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ChatEntry } from "../../agents/model.ts";
import { type AgentState, isAtRest } from "../../protocol/agent-state.ts";
import type { ViewportObserver } from "../diff/viewport-observer.ts";
import { EntryView } from "./entry.tsx";
import { RunHeading } from "./run-heading.tsx";
import type { Stretch } from "./runs.ts";

interface Props {
  stretches: readonly Stretch[];
  state?: AgentState;
  /** Whether the view follows the conversation's end. */
  atEnd: boolean;
  viewport: ViewportObserver;
}

/**
 * Draws the entries, with each run of tool calls folded to a line. All rows are siblings, so that an entry keeps its
 * element when it becomes a part of a run.
 */
export function Entries({ stretches, state, atEnd, viewport }: Props): VNode {
  /** The ids of the entries of the runs that the person has opened. Any one of them keeps a run open as it grows. */
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set());
  /** The ids of the entries that the person may be reading, which a run does not fold away by itself. */
  const [kept] = useState(() => new Set<string>());
  const last = stretches.at(-1);
  if (!atEnd && last && !last.isRun) for (const { id } of last.entries) kept.add(id);
  const lastPrompt = stretches.findLastIndex(({ entries }) => entries[0]?.kind === "prompt" && !entries[0].rewound);
  const liveFrom = isAtRest(state) || state === "ended" ? stretches.length : lastPrompt;

  function toggle(entries: readonly ChatEntry[], open: boolean): void {
    const ids = new Set(entries.map(({ id }) => id));
    for (const id of ids) kept.delete(id);
    setOpened(open ? opened.union(ids) : opened.difference(ids));
  }
  function keep({ target }: Event): void {
    const id = (target as Element).closest<HTMLElement>('[data-kind]:not([data-kind="run"])')?.dataset.id;
    if (id !== undefined) kept.add(id);
  }
  function standsOut({ id, kind, failed, images, answers, rewound }: ChatEntry): boolean {
    if (rewound) return false;
    return (kind === "tool" && failed === undefined) || (images ?? answers) !== undefined || kept.has(id);
  }

  function rowsOf({ entries, isRun }: Stretch, at: number): VNode[] {
    const unended = at <= liveFrom ? "no result" : state === "needs_you" ? "waiting" : "running";
    const draw = (entry: ChatEntry): VNode => (
      <EntryView key={entry.id} entry={entry} unended={unended} inRun={isRun} viewport={viewport} />
    );
    if (!isRun) return entries.map(draw);
    const open = entries.some(({ id }) => opened.has(id));
    return [
      <RunHeading
        key={`run ${entries[0]?.id}`}
        entries={entries}
        unended={unended}
        open={open}
        toggle={() => toggle(entries, !open)}
      />,
      ...(open ? entries : entries.filter(standsOut)).map(draw),
    ];
  }

  return (
    <section aria-label="Conversation" onClickCapture={keep}>
      {stretches.flatMap(rowsOf)}
    </section>
  );
}
