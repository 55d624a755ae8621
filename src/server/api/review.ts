import * as v from "valibot";
import type { Outcome, Standing } from "../../comments/comment.ts";
import { MAX_COMMENT_LENGTH } from "../../comments/limit.ts";
import { CommentId, CommentSchema, RoundId, VerdictSchema } from "../../comments/schemas.ts";
import { threadsOf } from "../../comments/threads.ts";
import { OvviError } from "../../protocol/errors.ts";
import { type Api, call, NoResult, stream, typeOnly } from "../../rpc/contract.ts";
import { textPieces } from "../../rpc/flow.ts";
import { type PaneRef, refOf } from "../../session/ref.ts";
import { Name } from "../../session/ref-schemas.ts";
import type { Device } from "../../store/devices.ts";
import type { ServerContext } from "../context.ts";
import { followReview, type ReviewUpdate } from "./review-updates.ts";

const scope = v.pipe(v.string(), v.maxLength(32_768));
const card = v.optional(v.object({ kind: Name, arg: v.string(), iid: Name }));

export const reviewContract = {
  review: {
    /** Yields each part of the scope's state, and then each part that changes. */
    follow: stream(v.object({ scope }), typeOnly<ReviewUpdate>()),
    put: call(v.object({ scope, comment: CommentSchema }), NoResult),
    remove: call(v.object({ scope, id: CommentId }), NoResult),
    /** Moves another branch's unsent comments into the scope. */
    bring: call(v.object({ scope, from: scope }), NoResult),
    send: call(
      v.object({
        scope,
        card,
        shown: v.optional(Name),
        listed: v.optional(v.array(CommentId)),
        answers: v.optional(v.object({ item: Name, verdict: VerdictSchema })),
        note: v.pipe(v.string(), v.maxLength(MAX_COMMENT_LENGTH, "a note has at most 20,000 characters")),
        to: v.optional(Name),
        pasted: v.optional(v.boolean()),
        lastSent: v.optional(v.number()),
      }),
      typeOnly<Outcome | null>(),
    ),
    resolve: call(v.object({ scope, ids: v.array(CommentId), resolved: v.boolean() }), NoResult),
    standings: call(v.object({ scope, card }), typeOnly<Standing[]>()),
    /** Remembers the branch's base, by its full name. With no `ref`, git's records decide again. */
    setBase: call(v.object({ scope, ref: v.optional(v.string()) }), NoResult),
    /** Returns the review's own card, showing what the item asks about, or a new card if that one has closed. */
    show: call(v.object({ id: Name }), typeOnly<PaneRef>()),
    /** Yields, in pieces, the text that a file or a plan had in that round. */
    earlier: stream(v.object({ scope, round: RoundId }), v.string()),
  },
};

export function reviewApi(context: ServerContext, device: Device): Api<typeof reviewContract> {
  const { store, reviews, pending } = context;
  const { histories } = reviews;
  return {
    review: {
      follow: ({ scope }, signal) => followReview(context, scope, device.scope === "full", signal),
      put: async ({ scope, comment }) => reviews.put(scope, comment),
      remove: async ({ scope, id }) => store.reviews.remove(scope, id),
      bring: async ({ scope, from }) => reviews.bringComments(scope, from),
      async send(request) {
        // The device may have been renamed since it connected.
        const { name } = store.devices.withId(device.id) ?? device;
        return (await reviews.send({ ...request, by: name })) ?? null;
      },
      async resolve({ scope, ids, resolved }) {
        const history = await histories.of(scope);
        const known = new Set(threadsOf((await history.read()).rounds).map(({ id }) => id));
        await Promise.all(ids.filter((id) => known.has(id)).map((id) => history.setResolved(id, resolved)));
      },
      standings: ({ scope, card }) => reviews.standings(scope, card),
      setBase: async ({ scope, ref }) => (await histories.of(scope)).setBase(ref),
      async show({ id }) {
        const item = pending.open().find((item) => item.id === id);
        if (item?.kind !== "review") throw new OvviError("bad_argument", "that has been answered or withdrawn");
        return refOf(await reviews.cards.show(item));
      },
      async *earlier({ scope, round }) {
        yield* textPieces((await (await histories.of(scope)).readText(`${round}.text`)) ?? "");
      },
    },
  };
}
