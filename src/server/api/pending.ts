import * as v from "valibot";
import { type Api, call, NoResult, stream } from "../../rpc/contract.ts";
import { textPieces } from "../../rpc/flow.ts";
import { Name } from "../../session/ref-schemas.ts";
import type { ServerContext } from "../context.ts";

/** What the person does with the items that wait for them, of whichever kind. */
export const pendingContract = {
  pending: {
    /** Null declines. The item's kind checks any other answer. */
    answer: call(v.object({ id: Name, answer: v.unknown() }), NoResult),
    /** In pieces. */
    attachment: stream(v.object({ id: Name }), v.string()),
  },
};

export function pendingApi({ pending }: ServerContext): Api<typeof pendingContract> {
  return {
    pending: {
      answer: async ({ id, answer }) => void pending.answer(id, answer),
      async *attachment({ id }) {
        yield* textPieces(pending.attachment(id) ?? "");
      },
    },
  };
}
