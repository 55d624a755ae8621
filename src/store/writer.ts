import { pause } from "../async/abort.ts";
import { Backoff } from "../async/backoff.ts";
import { codeOf, messageOf } from "../protocol/errors.ts";

const [FIRST_RETRY_MS, SLOWEST_RETRY_MS] = [100, 5000];
const PASSING_FAULT = /^SQLITE_(FULL|IOERR|BUSY)/;

interface StoreWrite {
  subject: string;
  change(): void;
  stored: PromiseWithResolvers<boolean>;
}

/**
 * Stores what has happened already, such as an answer or an agent's state, so that a full disk neither stops the
 * listener nor makes it forget. What can still be refused, such as a draft or a card, is written directly and throws.
 */
export class Writer {
  private readonly refused = new Map<string, StoreWrite>();
  private retrying = false;
  private listener?: { stopping: AbortSignal; warn(message: string): void };

  /** Turns on retries. A local verb ends too soon to retry, so it never calls this, and its failed writes throw. */
  retryUntil(stopping: AbortSignal, warn: (message: string) => void): void {
    this.listener = { stopping, warn };
  }

  /**
   * Makes the change at once, or else when the store accepts it. A later change to the same `subject` replaces it.
   * Resolves to false if the listener stops first, or if the error is not a temporary one.
   */
  write(subject: string, change: () => void): Promise<boolean> {
    const write = { subject, change, stored: this.refused.get(subject)?.stored ?? Promise.withResolvers<boolean>() };
    this.attempt(write);
    if (this.refused.size > 0 && !this.retrying) void this.retry();
    return write.stored.promise;
  }

  /** Returns the error's code if the write fails. */
  private attempt(write: StoreWrite): string | undefined {
    try {
      write.change();
      this.settle(write, true);
      return undefined;
    } catch (error) {
      if (!this.listener) throw error;
      const passes = PASSING_FAULT.test(codeOf(error) ?? "");
      const isRetry = this.refused.get(write.subject) === write;
      if (!isRetry || !passes) this.listener.warn(`cannot store ${write.subject}: ${messageOf(error)}`);
      if (passes) this.refused.set(write.subject, write);
      else this.settle(write, false);
      return codeOf(error);
    }
  }

  private async retry(): Promise<void> {
    this.retrying = true;
    const backoff = new Backoff(FIRST_RETRY_MS, SLOWEST_RETRY_MS);
    for (let running = true; running && this.refused.size > 0; ) {
      running = await pause(backoff.next(), this.listener?.stopping);
      // A small write may fit where a large one does not, but each try at a locked store blocks for seconds.
      for (const write of this.refused.values()) if (this.attempt(write) === "SQLITE_BUSY") break;
    }
    for (const write of this.refused.values()) this.settle(write, false);
    this.retrying = false;
  }

  private settle({ subject, stored }: StoreWrite, outcome: boolean): void {
    this.refused.delete(subject);
    stored.resolve(outcome);
  }
}
