import type { ReachableAgent } from "../../agents/messages/views.ts";
import { hasHooks, isNamed, type Row } from "./rows.ts";

/** Puts the earlier row in place of each that says the same, so that the page does not draw it again. */
export function withUnchanged(rows: readonly Row[], before: readonly Row[]): Row[] {
  const earlier = new Map(before.map((row) => [row.key, row]));
  const parts = ({ agent, placed, title, differsAt, state, items, missed }: Row): unknown[] => [
    agent,
    placed,
    title,
    differsAt,
    state,
    ...items,
    ...missed,
  ];
  return rows.map((row) => {
    const was = earlier.get(row.key);
    const [now, then] = [parts(row), was ? parts(was) : []];
    return was && now.length === then.length && now.every((part, at) => part === then[at]) ? was : row;
  });
}

/** Keeps the row that the person is typing in or reading, after its agent has left the list. */
export function withReplyHeld(rows: Row[], before: readonly Row[], identity: string | undefined): Row[] {
  const isIt = (row: Row): boolean => isNamed(row, identity);
  const was = before.find(isIt);
  const now = rows.find((row) => isIt(row) || row.key === was?.key);
  // A program is in its pane for a moment after its last hook, and then looks like another agent that has no hooks.
  const isQuitting = was && now && !was.vacated && hasHooks(was) && !hasHooks(now) && now.state !== "needs_you";
  if (!was?.agent || (now && !isQuitting)) return rows;
  const state = was.state === "done" ? was.state : "ended";
  const agent: ReachableAgent = { ...was.agent, state: "ended", messages: now?.agent?.messages ?? [] };
  return rows
    .filter((row) => row !== now)
    .toSpliced(before.indexOf(was), 0, {
      ...was,
      vacated: !now,
      state,
      seen: true,
      gone: true,
      items: [],
      missed: [],
      agent,
    });
}

/**
 * Keeps an item in the row that it had `before`. Its agent or its pane can come or go, as when a link drops. An item
 * that changes its row is drawn anew, which would take its text box away while the person types.
 */
export function withItemHeld(rows: Row[], before: readonly Row[], itemId: string | undefined): Row[] {
  const holds = ({ items }: Row): boolean => items.some(({ id }) => id === itemId);
  const [was, now] = [before.find(holds), rows.find(holds)];
  if (!was || !now || was.key === now.key) return rows;
  const item = now.items.filter(({ id }) => id === itemId);
  const held = rows.find(({ key }) => key === was.key) ?? { ...was, placed: undefined, items: [], missed: [] };
  const rest = now.items.filter(({ id }) => id !== itemId);
  const left = now.key === itemId ? [] : [{ ...now, items: rest }];
  return [...rows.filter((row) => row !== now && row !== held), ...left].toSpliced(before.indexOf(was), 0, {
    ...held,
    state: "needs_you",
    items: [...item, ...held.items],
  });
}
