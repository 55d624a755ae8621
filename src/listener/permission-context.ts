import type { Hooks } from "../agents/event.ts";
import { placeEdits } from "../agents/placed-edit.ts";
import type { ToolRequest } from "../attention/kinds/permission.ts";
import type { PendingItem } from "../attention/kinds/table.ts";
import type { PendingItems } from "../attention/pending-items.ts";
import type { Machine } from "../machine/machine.ts";

const READ_MS = 3000;
const ROUND_TRIPS = 10;

interface Asked {
  item: PendingItem;
  hooks: Hooks;
  /** The hook's event, and the folder that it names. */
  event: unknown;
  cwd: string;
}

/**
 * Adds to a permission what only its machine's files can tell: the agent's last words, and the place of each edit. The
 * item is shown already, so neither holds it up, and it is whole enough to decide if they cannot be read.
 */
export function addContext(machine: Machine, pending: PendingItems, { item, hooks, event, cwd }: Asked): void {
  // A sandbox could name any file, or another agent's transcript, and the listener may read more than it may.
  if (item.kind !== "permission" || item.request.mailbox === "sandbox") return;
  const signal = AbortSignal.timeout(READ_MS + Math.ceil(ROUND_TRIPS * machine.roundTripMs));
  function amend(more: Partial<ToolRequest>): void {
    const now = pending.get(item.id);
    if (now?.kind === "permission") pending.amend({ ...now, payload: { ...now.payload, ...more } });
  }
  hooks
    .lastWords?.(machine, event, signal)
    .then((said) => said && amend({ said }))
    .catch(() => {});
  const { edits } = item.payload;
  const rewrites = edits && hooks.rewrites?.(event);
  if (rewrites) void placeEdits(machine, { cwd, edits, rewrites }, signal).then((edits) => amend({ edits }));
}
