import { PENDING_KINDS, type PendingItem } from "../attention/kinds/table.ts";
import type { PendingItems } from "../attention/pending-items.ts";
import type { Orphan } from "../machine/contract.ts";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { splitFields } from "../protocol/fields.ts";
import { hasFlag } from "../protocol/request.ts";
import { traitsOf } from "../protocol/traits.ts";
import { WaitingCaller } from "./caller.ts";
import { failure, type Outcome, success } from "./run-request.ts";

// An orphan is a request that an earlier run of this listener took and never answered.

/** Returns a job that goes on waiting for the item's answer, if printing that answer is all its command has to do. */
export function resume(
  item: PendingItem,
  pending: PendingItems,
  machine: Machine,
): (() => Promise<Outcome>) | undefined {
  const { request, deadline, detached } = item;
  const { printed, shared } = PENDING_KINDS[item.kind];
  if (!printed || shared) return undefined;
  return async () => {
    using caller = new WaitingCaller(machine, request, deadline, detached);
    try {
      return success(request, printed(await pending.answerTo(item, caller.signal), item));
    } catch (error) {
      return failure(request, error);
    }
  };
}

/**
 * Returns undefined if the orphan may run now. It may if it still waited for a consent, before which a command does
 * nothing, or if it could have been queued, because such commands store their work first, under the request's id.
 */
export function orphanRefusal({ event, taken }: Orphan, item: PendingItem | undefined): Outcome | undefined {
  const argv = ("bytes" in taken.request && splitFields(taken.request.bytes)?.slice(3)) || [];
  const [command = ""] = argv;
  if (item ? !item.outcome : event.ring?.detached && traitsOf(command).mayQueue) return undefined;
  const message = "the listener restarted before it could answer; the command may or may not have run";
  return failure({ command, json: hasFlag(argv, "--json") }, new OvviError("failed", message));
}
