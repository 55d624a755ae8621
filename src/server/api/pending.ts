import * as v from "valibot";
import { OvviError } from "../../protocol/errors.ts";
import { type Api, call, stream } from "../../rpc/contract.ts";
import { textPieces } from "../../rpc/flow.ts";
import { Name } from "../../session/ref-schemas.ts";
import type { ServerContext } from "../context.ts";

export const pendingContract = {
  pending: {
    /**
     * A null answer declines, and the item's kind checks any other. `draft` is the key of a draft to drop.
     * It returns false if the answer is kept until its machine can take it.
     */
    answer: call(v.object({ id: Name, answer: v.unknown(), draft: v.optional(Name) }), v.boolean()),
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
        const sent = await pending.sent(id);
        if (draft) store.drafts.drop(draft);
        return sent;
      },
      async *attachment({ id }) {
        yield* textPieces(pending.attachment(id) ?? "");
      },
    },
  };
}
