import { PENDING_KINDS, type PendingItem } from "../attention/kinds/table.ts";
import type { PendingItems } from "../attention/pending-items.ts";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { whileAwaited } from "./deadline.ts";
import { failure, type Outcome, success } from "./run-request.ts";

/** Goes on with an item that an earlier run of the listener left. Undefined when its request starts again instead. */
export async function resume(item: PendingItem, pending: PendingItems, machine: Machine): Promise<Outcome | undefined> {
  const { request, deadline, outcome } = item;
  const { printed } = PENDING_KINDS[item.kind];
  try {
    if (printed) {
      const answer = await whileAwaited(machine, request, deadline, (signal) => pending.answerTo(item, signal));
      return success(request, printed(answer, item));
    }
    // Before the person's word the command has done nothing. After it, the command must not run a second time.
    pending.forget(machine.id, request);
    if (!outcome && deadline > Date.now() && (await machine.mailbox.putBack(request).catch(() => false)))
      return undefined;
    throw new OvviError("failed", "the listener restarted while this ran; look at what happened before trying again");
  } catch (error) {
    return failure(request, error);
  }
}
