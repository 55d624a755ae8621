import { signal } from "@preact/signals";
import { pause } from "../../async/abort.ts";
import { Changes } from "../../async/changes.ts";
import type { Comment } from "../../comments/comment.ts";
import { messageOf } from "../../protocol/errors.ts";
import { isClosure, type ListenerLink } from "./link.ts";

const LEFT_KEY = "ovvi.comments";
/** The keeper rests this long between writes, so that a comment is not sent at every key. */
const REST_MS = 100;
/** How long a change stays here after the listener has taken it, if no review's stream repeats it. */
const ECHO_MS = 3000;

/** A comment as it has been typed. Without `comment`, it has been deleted. */
export interface TypedComment {
  scope: string;
  id: string;
  comment?: Comment;
  /** The listener has the change, or has refused it with `fault`. */
  isStored?: boolean;
  /** The listener told this change back before it replied. */
  wasTold?: boolean;
  fault?: string;
}

/** Gives the listener each comment as it is typed, in order, and again after a reconnect or a reload. */
export class CommentKeeper {
  /** The changes that the listener has not yet told back. The page shows them in place of what it was told. */
  readonly typed = signal<readonly TypedComment[]>([]);
  private readonly changes = new Changes();
  private writing: Promise<unknown> = Promise.resolve();

  constructor(private readonly link: ListenerLink) {
    this.typed.value = JSON.parse(localStorage.getItem(LEFT_KEY) ?? "[]");
    localStorage.removeItem(LEFT_KEY);
    addEventListener("pagehide", () => {
      const left = this.unstored().map(({ scope, id, comment }) => ({ scope, id, comment }));
      if (left.length > 0 && !link.revoked.peek()) localStorage.setItem(LEFT_KEY, JSON.stringify(left));
    });
    link.whileOpen(async (signal) => {
      for await (const _ of this.changes.follow(signal)) {
        await this.write(({ fault }) => !fault);
        await pause(REST_MS, signal);
      }
    });
  }

  change(typed: TypedComment): void {
    const at = this.typed.peek().findIndex(({ scope, id }) => scope === typed.scope && id === typed.id);
    this.typed.value = at < 0 ? [...this.typed.peek(), typed] : this.typed.peek().with(at, typed);
    this.changes.announce();
  }

  unstored(): TypedComment[] {
    return this.typed.value.filter(({ isStored }) => !isStored);
  }

  /** Resolves once the listener has all that was typed in the scope, and rejects if it refuses any. */
  async flush(scope: string): Promise<void> {
    await this.write((typed) => typed.scope === scope);
    const refused = this.unstored().find((typed) => typed.scope === scope && typed.fault);
    if (refused) throw new Error(`A comment cannot be kept, so nothing was sent: ${refused.fault}`);
  }

  /** Forgets the changes to those comments that the listener has stored and has now told back, or has since sent. */
  heard(scope: string, told: ReadonlyMap<string, Comment>, ids: readonly string[]): void {
    const isTold = ({ id, comment }: TypedComment): boolean => !told.has(id) || hasSameWords(told.get(id), comment);
    const named = this.typed.peek().filter((typed) => typed.scope === scope && ids.includes(typed.id));
    for (const typed of named) typed.wasTold = hasSameWords(told.get(typed.id), typed.comment);
    this.drop((typed) => named.includes(typed) && typed.isStored === true && isTold(typed));
  }

  private write(isWanted: (typed: TypedComment) => boolean): Promise<void> {
    const written = this.writing.then(async () => {
      await Promise.all(
        this.unstored()
          .filter(isWanted)
          .map((typed) => this.store(typed)),
      );
    });
    this.writing = written.catch(() => {});
    return written;
  }

  private async store(typed: TypedComment): Promise<void> {
    const { scope, id, comment } = typed;
    const result: TypedComment = { scope, id, comment };
    try {
      await (comment
        ? this.link.call("review.put", { scope, comment })
        : this.link.call("review.remove", { scope, id }));
      result.isStored = true;
    } catch (error) {
      if (isClosure(error)) throw error;
      if (comment) result.fault = messageOf(error);
      else result.isStored = true;
    }
    this.typed.value = this.typed.peek().map((other) => (other === typed ? result : other));
    if (result.isStored && typed.wasTold) this.drop((other) => other === result);
    else if (result.isStored) setTimeout(() => this.drop((other) => other === result), ECHO_MS);
  }

  private drop(test: (typed: TypedComment) => boolean): void {
    if (this.typed.peek().some(test)) this.typed.value = this.typed.peek().filter((typed) => !test(typed));
  }
}

export function hasSameWords(one?: Comment, other?: Comment): boolean {
  return one?.text === other?.text && one?.suggestion === other?.suggestion;
}
