/** Turns pushes into an async iterable with one reader. The queue has no bound, so the producer must limit it. */
export class Queue<Item> implements AsyncIterable<Item> {
  private items: Item[] = [];
  private ending?: { error?: unknown };
  private wake?: () => void;

  get length(): number {
    return this.items.length;
  }

  push(item: Item): void {
    if (this.ending) return;
    this.items.push(item);
    this.wake?.();
  }

  /** Ends the queue. The reader still gets what was pushed, and then `error` if there is one. */
  end(error?: unknown): void {
    this.ending ??= { error };
    this.wake?.();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Item> {
    for (;;) {
      while (this.items.length > 0) yield this.items.shift() as Item;
      if (this.ending?.error !== undefined) throw this.ending.error;
      if (this.ending) return;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
  }
}
