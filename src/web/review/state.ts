import { type Signal, signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { Comment, Round } from "../../comments/comment.ts";
import type { Recipients } from "../../review/deliver.ts";
import type { ListenerLink } from "../state/link.ts";
import { useLink } from "../state/parts.ts";

/** One scope's comments, as the listener keeps them. */
export class Review {
  /** The unsent comments. A comment that has not changed stays the same object. */
  readonly comments: Signal<readonly Comment[]> = signal([]);
  readonly round: Signal<Round | undefined> = signal(undefined);
  /** The id of the pending item that waits for a verdict. */
  readonly waiting: Signal<string | undefined> = signal(undefined);
  /** Who can be sent the comments while nobody waits for them. */
  readonly recipients: Signal<Recipients> = signal({ choices: [] });
  /** Whether the person has opened the box for the note. */
  readonly noting = signal(false);
  /** A save function for each comment that has been typed into an open box. */
  readonly unsaved: Signal<readonly (() => Promise<void>)[]> = signal([]);
  private users = 0;
  private stop?: () => void;

  constructor(
    readonly scope: string,
    private readonly link: ListenerLink,
  ) {}

  /** Adds a comment, or replaces the one with its id. It rejects if the listener has not kept it. */
  async put(comment: Comment): Promise<void> {
    await this.link.call("review.put", { scope: this.scope, comment });
  }

  async remove(id: string): Promise<void> {
    await this.link.call("review.remove", { scope: this.scope, id });
  }

  /** Follows the listener's updates until every caller has called the returned function. */
  use(): () => void {
    if (this.users++ === 0) this.stop = this.link.whileOpen((signal) => this.follow(signal));
    return () => {
      if (--this.users === 0) this.stop?.();
    };
  }

  private async follow(signal: AbortSignal): Promise<void> {
    for await (const update of this.link.stream("review.follow", { scope: this.scope }, signal)) {
      if ("round" in update) this.round.value = update.round ?? undefined;
      else if ("recipients" in update) this.recipients.value = update.recipients;
      else if ("waiting" in update) this.waiting.value = update.waiting ?? undefined;
      else {
        const known = new Map(this.comments.value.map((comment) => [JSON.stringify(comment), comment]));
        this.comments.value = update.comments.map((comment) => known.get(JSON.stringify(comment)) ?? comment);
      }
    }
  }
}

const reviews = new Map<string, Review>();

export function useReview(scope: string, wanted = true): Review {
  const link = useLink();
  const review = reviews.get(scope) ?? new Review(scope, link);
  reviews.set(scope, review);
  useLayoutEffect(() => (wanted ? review.use() : undefined), [review, wanted]);
  return review;
}
