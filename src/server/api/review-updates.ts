import { pause } from "../../async/abort.ts";
import { Changes } from "../../async/changes.ts";
import type { Comment, Outcome, Round } from "../../comments/comment.ts";
import type { Recipients } from "../../review/recipients.ts";
import type { CommentsElsewhere } from "../../review/reviews.ts";
import type { HistoryState } from "../../rounds/history.ts";
import type { ServerContext } from "../context.ts";

/** A page draws the whole review again for each update, so comments that come in a burst are sent together. */
const GATHER_MS = 100;

/** What is known of a review beside its comments and rounds. */
export interface ReviewStatus {
  /** The id of the item that waits for a verdict. */
  waiting?: string;
  /** Who can be sent the comments while nobody waits for them. */
  recipients: Recipients;
  elsewhere: CommentsElsewhere[];
}

/** `rounds` has the ids of all rounds, each of which has been sent before. `underWay` are those that no agent has yet. */
export interface HistoryUpdate {
  rounds: string[];
  resolved: string[];
  underWay: string[];
}

/** The first `changed` has every unsent comment. Each part can be large, so each is a message of its own. */
export type ReviewUpdate =
  | { changed: Comment[]; removed: string[] }
  | { round: Round }
  | { history: HistoryUpdate }
  | { outcome: Outcome | null }
  | { status: ReviewStatus };

/** A device that is not `isFull` learns nothing of other agents or branches. */
export async function* followReview(
  { store, reviews, pending, messages }: ServerContext,
  scope: string,
  isFull: boolean,
  signal: AbortSignal,
): AsyncGenerator<ReviewUpdate> {
  const { deliveries, histories } = reviews;
  const changes = new Changes();
  let [history, isStale] = [undefined as HistoryState | undefined, true];
  for (const source of [pending, messages]) source.changes.listen(() => changes.announce(), signal);
  function markStale(): void {
    isStale = true;
    changes.announce();
  }
  for (const source of [store.reviews, store.drafts, deliveries]) source.changes.listen(markStale, signal);
  void (async () => {
    for await (history of histories.follow(scope, signal)) markStale();
  })();

  /** `rounds` has the number of comments of each round that has been sent, which changes only if it was not heard. */
  const [told, rounds] = [new Map<string, string>(), new Map<string, number>()];
  let [comments, elsewhere] = [undefined as Map<string, string> | undefined, [] as CommentsElsewhere[]];
  function* ifNew(update: ReviewUpdate): Generator<ReviewUpdate> {
    const [name, json] = [Object.keys(update).join(), JSON.stringify(update)];
    if (told.get(name) !== json) yield update;
    told.set(name, json);
  }

  function* historyUpdates({ rounds: all, resolved }: HistoryState): Generator<ReviewUpdate> {
    const states = deliveries.unsettled();
    const kept = all.filter(({ id }) => states[id] !== "failed");
    for (const round of kept.filter(({ id, comments }) => rounds.get(id) !== comments.length)) {
      rounds.set(round.id, round.comments.length);
      yield { round };
    }
    const ids = kept.map(({ id }) => id);
    yield* ifNew({
      history: { rounds: ids, resolved: [...resolved], underWay: ids.filter((id) => states[id] === "sending") },
    });
  }

  function* commentUpdates(): Generator<ReviewUpdate> {
    const [before, unsent] = [comments, deliveries.unsent(scope)];
    const now = new Map(unsent.map((comment) => [comment.id, JSON.stringify(comment)]));
    const changed = unsent.filter(({ id }) => now.get(id) !== before?.get(id));
    const removed = [...(before?.keys() ?? [])].filter((id) => !now.has(id));
    comments = now;
    if (!before || changed.length + removed.length > 0) yield { changed, removed };
  }

  for await (const _ of changes.follow(signal)) {
    const countBefore = comments?.size;
    if (isStale) {
      isStale = false;
      elsewhere = isFull ? reviews.elsewhere(scope) : [];
      if (history) yield* historyUpdates(history);
      yield* commentUpdates();
      yield* ifNew({ outcome: deliveries.outcome(scope) ?? null });
    }
    const waiting = reviews.waiting(scope)?.id;
    const recipients = waiting || !isFull ? { choices: [] } : reviews.recipients(scope);
    yield* ifNew({ status: { waiting, recipients, elsewhere } });
    if (countBefore !== undefined && comments?.size !== countBefore) await pause(GATHER_MS, signal);
  }
}
