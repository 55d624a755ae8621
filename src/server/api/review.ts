import * as v from "valibot";
import { Changes } from "../../async/changes.ts";
import type { Comment, Round } from "../../comments/comment.ts";
import { MAX_COMMENT_LENGTH } from "../../comments/limit.ts";
import { OvviError } from "../../protocol/errors.ts";
import type { Recipients } from "../../review/deliver.ts";
import { type Api, call, NoResult, stream, typeOnly } from "../../rpc/contract.ts";
import { textPieces } from "../../rpc/flow.ts";
import { type PaneRef, refOf } from "../../session/ref.ts";
import { Name } from "../../session/ref-schemas.ts";
import type { Device } from "../../store/devices.ts";
import { CommentSchema } from "../../store/reviews.ts";
import type { ServerContext } from "../context.ts";

const scope = v.pipe(v.string(), v.maxLength(32_768));

/** `waiting` is the id of the item that waits for a verdict. */
export type ReviewUpdate =
  { comments: Comment[] } | { round: Round | null } | { waiting: string | null } | { recipients: Recipients };

export const reviewContract = {
  review: {
    /** Yields each part of the scope's state, and then each part that changes. */
    follow: stream(v.object({ scope }), typeOnly<ReviewUpdate>()),
    put: call(v.object({ scope, comment: CommentSchema }), NoResult),
    remove: call(v.object({ scope, id: Name }), NoResult),
    send: call(
      v.object({
        scope,
        card: v.optional(v.object({ kind: Name, arg: v.string(), iid: Name })),
        answers: v.optional(v.object({ item: Name, verdict: v.picklist(["approved", "changes"]) })),
        note: v.pipe(v.string(), v.maxLength(MAX_COMMENT_LENGTH, "a note has at most 20,000 characters")),
        to: v.optional(Name),
        lastRound: v.optional(v.number()),
      }),
      NoResult,
    ),
    /** Returns the review's own card, showing what the item asks about, or a new card if that one has closed. */
    show: call(v.object({ id: Name }), typeOnly<PaneRef>()),
    /** Yields, in pieces, the text that a file or a plan had at the last round. */
    earlier: stream(v.object({ scope }), v.string()),
  },
};

export function reviewApi(
  { store, reviews, pending, messages }: ServerContext,
  device: Device,
): Api<typeof reviewContract> {
  const records = store.reviews;
  return {
    review: {
      async *follow({ scope }, signal) {
        const changes = new Changes();
        for (const source of [records, pending, messages]) source.changes.listen(() => changes.announce(), signal);
        const sent: string[] = [];
        for await (const _ of changes.follow(signal)) {
          const waiting = reviews.waiting(scope)?.id ?? null;
          const parts = [
            { round: records.round(scope) ?? null },
            { comments: records.comments(scope) },
            { waiting },
            { recipients: waiting || device.scope !== "full" ? { choices: [] } : reviews.recipients(scope) },
          ];
          for (const [at, part] of parts.entries()) {
            const json = JSON.stringify(part);
            if (sent[at] !== json) yield part;
            sent[at] = json;
          }
        }
      },
      put: async ({ scope, comment }) => reviews.put(scope, comment),
      remove: async ({ scope, id }) => records.remove(scope, id),
      async send(sending) {
        // The device may have been renamed since it connected.
        const { name } = store.devices.withId(device.id) ?? device;
        await reviews.send({ ...sending, by: name });
      },
      async show({ id }) {
        const item = pending.open().find((item) => item.id === id);
        if (item?.kind !== "review") throw new OvviError("bad_argument", "that has been answered or withdrawn");
        return refOf(await reviews.cards.show(item));
      },
      async *earlier({ scope }) {
        yield* textPieces(records.snapshot(scope) ?? "");
      },
    },
  };
}
