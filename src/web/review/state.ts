import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { Comment, Outcome, Round, Standing } from "../../comments/comment.ts";
import { type SentThread, threadsOf } from "../../comments/threads.ts";
import type { HistoryUpdate, ReviewStatus } from "../../server/api/review-updates.ts";
import type { CommentKeeper } from "../state/comment-keeper.ts";
import type { ListenerLink } from "../state/link.ts";
import { useCommentKeeper, useLink } from "../state/parts.ts";

/** Edits to a file that are not saved yet. They are saved before the comments, which may be on them, are sent. */
export interface UnsavedEdits {
  path: string;
  save(): Promise<void>;
}

/** One scope's unsent comments, and its review's rounds. A comment that has not changed stays the same object. */
export class Review {
  readonly outcome = signal<Outcome | undefined>(undefined);
  readonly status = signal<ReviewStatus>({ recipients: { choices: [] }, elsewhere: [] });
  readonly history = signal<HistoryUpdate>({ rounds: [], resolved: [], underWay: [] });
  readonly standings = signal<ReadonlyMap<string, Standing>>(new Map());
  /** Whether the person has opened the box for the note. */
  readonly noting = signal(false);
  readonly edits = signal<readonly UnsavedEdits[]>([]);
  /** The comments that have an open box, each as it was when that opened. A new comment was nothing. */
  readonly writing = signal<ReadonlyMap<string, Comment | undefined>>(new Map());
  /** The ids of the comments whose boxes have last been told to close. */
  readonly closing = signal<readonly string[]>([]);
  /** Why this window's last attempt to send has failed. It outlasts the card, which goes when its machine does. */
  readonly fault = signal<string | undefined>(undefined);
  /** What each card has drawn, by its iid: the id of a diff, or the hash of the reviewed file. */
  readonly shown = signal<Readonly<Record<string, string | undefined>>>({});
  private readonly stored = signal<ReadonlyMap<string, Comment>>(new Map());
  private readonly knownRounds = signal<ReadonlyMap<string, Round>>(new Map());
  private users = 0;
  private stop?: () => void;

  /** All that Send will send. */
  readonly unsent = steadyList(() => {
    const all = new Map<string, Comment | undefined>(this.stored.value);
    for (const { scope, id, comment } of this.keeper.typed.value) if (scope === this.scope) all.set(id, comment);
    return [...all.values()].filter((comment) => comment !== undefined);
  });

  /** The unsent comments that have a place of their own. Typing changes none of them, so no box moves meanwhile. */
  readonly comments = steadyList(() => {
    const [writing, open] = [this.writing.value, new Set(this.open.value.map(({ id }) => id))];
    const all = this.unsent.value.flatMap((comment) =>
      writing.has(comment.id) ? (writing.get(comment.id) ?? []) : comment,
    );
    return all.filter(({ replyTo }) => replyTo === undefined || !open.has(replyTo));
  });

  readonly rounds = steadyList(() => this.history.value.rounds.flatMap((id) => this.knownRounds.value.get(id) ?? []));
  readonly threads = computed((): SentThread[] => threadsOf(this.rounds.value));
  /** The threads that the person has not resolved. */
  readonly open = steadyList(() => {
    const resolved = new Set(this.history.value.resolved);
    return this.threads.value.filter(({ id }) => !resolved.has(id));
  });
  /** The last comment of each open thread, which gives the thread its place. */
  readonly earlier = steadyList((): Comment[] => this.open.value.map(({ comment }) => comment));
  private readonly threadsByComment = computed(
    () => new Map(this.threads.value.map((thread): [Comment, SentThread] => [thread.comment, thread])),
  );

  constructor(
    readonly scope: string,
    private readonly link: ListenerLink,
    private readonly keeper: CommentKeeper,
  ) {}

  /** Adds a comment, or replaces the one with its id. */
  put(comment: Comment): void {
    this.keeper.change({ scope: this.scope, id: comment.id, comment });
  }

  remove(id: string): void {
    this.keeper.change({ scope: this.scope, id });
  }

  /** Returns why the listener has refused to keep a comment. */
  faultOf(id: string): string | undefined {
    return this.keeper.typed.value.find((typed) => typed.scope === this.scope && typed.id === id)?.fault;
  }

  /** Returns the thread of a comment that has been sent. */
  threadOf(comment: Comment): SentThread | undefined {
    return this.threadsByComment.value.get(comment);
  }

  async resolve(ids: string[], resolved: boolean): Promise<void> {
    await this.link.call("review.resolve", { scope: this.scope, ids, resolved });
  }

  /** Returns the path that a sent comment's file has now. */
  pathOf(comment: Comment): string {
    return this.standings.value.get(this.threadOf(comment)?.id ?? "")?.path ?? comment.path;
  }

  noteShown(iid: string, shown: string | undefined): void {
    if (this.shown.peek()[iid] !== shown) this.shown.value = { ...this.shown.peek(), [iid]: shown };
  }

  /** Follows the listener's updates until every caller has called the returned function. */
  use(): () => void {
    if (this.users++ === 0) this.stop = this.link.whileOpen((signal) => this.follow(signal));
    return () => {
      if (--this.users === 0) this.stop?.();
    };
  }

  private async follow(signal: AbortSignal): Promise<void> {
    let isFirst = true;
    for await (const update of this.link.stream("review.follow", { scope: this.scope }, signal)) {
      if ("round" in update) this.hearRound(update.round);
      else if ("history" in update) this.history.value = update.history;
      else if ("outcome" in update) this.hearOutcome(update.outcome ?? undefined);
      else if ("status" in update) this.status.value = update.status;
      else {
        this.hear(update.changed, isFirst ? [...this.stored.peek().keys()] : update.removed);
        isFirst = false;
      }
    }
  }

  private hearRound(round: Round): void {
    if (this.knownRounds.peek().get(round.id)?.comments.length !== round.comments.length)
      this.knownRounds.value = new Map(this.knownRounds.peek()).set(round.id, round);
  }

  /** A call can fail for a cut link although the listener has gone on to send the review. */
  private hearOutcome(outcome: Outcome | undefined): void {
    if (outcome && outcome.state !== "failed" && outcome.time !== this.outcome.peek()?.time)
      this.fault.value = undefined;
    this.outcome.value = outcome;
  }

  private hear(changed: readonly Comment[], removed: readonly string[]): void {
    const [before, stored] = [this.stored.peek(), new Map(this.stored.peek())];
    for (const id of removed) stored.delete(id);
    for (const comment of changed) {
      const known = before.get(comment.id);
      stored.set(comment.id, known && JSON.stringify(known) === JSON.stringify(comment) ? known : comment);
    }
    batch(() => {
      this.stored.value = stored;
      this.keeper.heard(this.scope, stored, [...removed, ...changed.map(({ id }) => id)]);
    });
  }
}

/** Works like `computed`, but gives the same array for as long as it has the same items. */
export function steadyList<Item>(compute: () => readonly Item[]): ReadonlySignal<readonly Item[]> {
  let last: readonly Item[] = [];
  return computed(() => {
    const now = compute();
    if (now.length !== last.length || now.some((item, at) => item !== last[at])) last = now;
    return last;
  });
}

const reviews = new Map<string, Review>();

export function useReview(scope: string, wanted = true): Review {
  const link = useLink();
  const keeper = useCommentKeeper();
  const review = reviews.get(scope) ?? new Review(scope, link, keeper);
  reviews.set(scope, review);
  useLayoutEffect(() => (wanted ? review.use() : undefined), [review, wanted]);
  return review;
}
