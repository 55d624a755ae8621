import * as v from "valibot";
import { OvviError } from "../../protocol/errors.ts";
import { type Api, call, NoResult, stream, typeOnly } from "../../rpc/contract.ts";
import { textPieces } from "../../rpc/flow.ts";
import { DraftHeading } from "../../store/drafts.ts";
import type { ServerContext } from "../context.ts";

/** Twice the largest file that can be edited. */
const MAX_DRAFT_LENGTH = 64 * 1024 * 1024;

const Key = v.pick(DraftHeading, ["key"]);

export const draftsContract = {
  drafts: {
    /** Takes the text in pieces, and keeps it only once it is whole. */
    keep: stream(DraftHeading, v.never(), v.string()),
    /** Nothing if there is none. Otherwise its `meta`, and then the text in pieces. */
    read: stream(Key, typeOnly<{ meta?: string } | string>()),
    drop: call(Key, NoResult),
  },
};

export function draftsApi({ store: { drafts } }: ServerContext): Api<typeof draftsContract> {
  return {
    drafts: {
      async *keep(heading, _signal, pieces) {
        let text = "";
        for await (const piece of pieces ?? []) {
          text += piece;
          if (text.length > MAX_DRAFT_LENGTH) throw new OvviError("bad_argument", "the text is too long to keep");
        }
        drafts.keep(heading, text);
        yield* [];
      },
      async *read({ key }) {
        const draft = drafts.read(key);
        if (draft) yield* [{ meta: draft.meta }, ...textPieces(draft.text)];
      },
      drop: async ({ key }) => drafts.drop(key),
    },
  };
}
