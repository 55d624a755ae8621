import * as v from "valibot";
import { OvviError } from "../../protocol/errors.ts";
import { type Api, call, NoResult, stream } from "../../rpc/contract.ts";
import { textPieces } from "../../rpc/flow.ts";
import { Name } from "../../session/ref-schemas.ts";
import type { ServerContext } from "../context.ts";

export const pendingContract = {
  pending: {
    /** A null answer declines, and the item's kind checks any other. `draft` is the key of a draft to drop. */
    answer: call(v.object({ id: Name, answer: v.unknown(), draft: v.optional(Name) }), NoResult),
    /** Yields the item's attachment in pieces. */
    attachment: stream(v.object({ id: Name }), v.string()),
  },
};

export function pendingApi({ pending, store }: ServerContext): Api<typeof pendingContract> {
  return {
    pending: {
      async answer({ id, answer, draft }) {
        if (answer !== null && pending.open().some((item) => item.id === id && item.kind === "review"))
          throw new OvviError("bad_argument", "a review takes its verdict only on its card");
        pending.answer(id, answer);
        await pending.sent(id);
        if (draft) store.drafts.drop(draft);
      },
      async *attachment({ id }) {
        yield* textPieces(pending.attachment(id) ?? "");
      },
    },
  };
}
