import type { Hooks } from "../agents/event.ts";
import { placeEdits } from "../agents/placed-edit.ts";
import type { PayloadOf, PendingItem } from "../attention/kinds/table.ts";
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
  /** That folder as the item shows it. An item that lacks it gets it once the call is known to run there. */
  folder: string;
}

/**
 * Adds to a permission what only its machine's files can tell: the agent's last words, and the place of each edit. The
 * item is shown already, so neither holds it up, and it is whole enough to decide if they cannot be read.
 */
export function addContext(machine: Machine, pending: PendingItems, asked: Asked): void {
  const { item, hooks, event, cwd, folder } = asked;
  // A sandbox could name any file, or another agent's transcript, and the listener may read more than it may.
  if (item.kind !== "permission" || item.request.mailbox === "sandbox") return;
  const signal = AbortSignal.timeout(READ_MS + Math.ceil(ROUND_TRIPS * machine.roundTripMs));
  function amend(more: Partial<PayloadOf<"permission">>): void {
    const now = pending.get(item.id);
    if (now?.kind === "permission") pending.amend({ ...now, payload: { ...now.payload, ...more } });
  }
  hooks
    .lastWords?.(machine, event, signal)
    .then((said) => said && amend({ said }))
    .catch(() => {});
  async function place({ edits, folder: shown }: PayloadOf<"permission">): Promise<void> {
    const isThere = shown !== undefined || (await hooks.confirmFolder?.(machine, event, signal).catch(() => false));
    if (isThere && shown === undefined) amend({ folder });
    const rewrites = edits && hooks.rewrites?.(event);
    if (rewrites)
      amend({ edits: await placeEdits(machine, { cwd: isThere ? cwd : undefined, edits, rewrites }, signal) });
  }
  place(item.payload).catch(() => {});
}
