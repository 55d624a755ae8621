import { onAbort } from "./abort.ts";

/** Signals that something changed. Readers read the state again, so a slow reader skips ahead and nothing queues. */
export class Changes {
  private readonly readers = new Set<() => void>();

  announce(): void {
    for (const reader of [...this.readers]) reader();
  }

  /** Calls `reader` on each change until `signal` aborts. */
  listen(reader: () => void, signal: AbortSignal): void {
    this.readers.add(reader);
    onAbort(signal, () => this.readers.delete(reader));
  }

  /** Resolves at the next change, after `ms`, or when `signal` aborts. */
  next(signal?: AbortSignal, ms?: number): Promise<void> {
    return new Promise((resolve) => {
      if (signal?.aborted) return resolve();
      const done = (): void => {
        this.readers.delete(done);
        signal?.removeEventListener("abort", done);
        clearTimeout(timer);
        resolve();
      };
      const timer = ms === undefined ? undefined : setTimeout(done, Math.max(ms, 0));
      this.readers.add(done);
      signal?.addEventListener("abort", done);
    });
  }

  /** Yields at once, and again whenever a change has come since the last yield or `ms` has passed. */
  async *follow(signal: AbortSignal, ms?: number): AsyncGenerator<void> {
    while (!signal.aborted) {
      const changed = this.next(signal, ms);
      yield;
      await changed;
    }
  }
}
