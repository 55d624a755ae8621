import * as v from "valibot";
import { type Api, call, NoResult, stream } from "../../rpc/contract.ts";
import { Name } from "../../session/ref-schemas.ts";
import type { ServerContext } from "../context.ts";

const TEXT_PIECE = 100_000;
const MAX_DRAFT_LENGTH = 100_000;

/** What the person does with the items that wait for them, of whichever kind. */
export const pendingContract = {
  pending: {
    /** Null declines. The item's kind checks any other answer. */
    answer: call(v.object({ id: Name, answer: v.unknown() }), NoResult),
    keepDraft: call(v.object({ id: Name, draft: v.pipe(v.string(), v.maxLength(MAX_DRAFT_LENGTH)) }), NoResult),
    /** In pieces. */
    attachment: stream(v.object({ id: Name }), v.string()),
  },
};

export function pendingApi({ pending }: ServerContext): Api<typeof pendingContract> {
  return {
    pending: {
      answer: async ({ id, answer }) => void pending.answer(id, answer),
      keepDraft: async ({ id, draft }) => pending.keepDraft(id, draft),
      async *attachment({ id }) {
        const text = pending.attachment(id) ?? "";
        for (let at = 0; at < text.length; at += TEXT_PIECE) yield text.slice(at, at + TEXT_PIECE);
      },
    },
  };
}
