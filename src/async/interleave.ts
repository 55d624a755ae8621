import { Queue } from "./queue.ts";

/**
 * Yields the items of two sources as they come, until `main` has ended, or `both` have. Each source is read only as fast
 * as its items are consumed.
 */
export async function* interleave<Item>(
  main: AsyncIterable<Item>,
  side: AsyncIterable<Item>,
  until: "main" | "both" = "main",
): AsyncGenerator<Item> {
  const sources = [main, side].map((source) => source[Symbol.asyncIterator]());
  // `Promise.race` would keep every item in memory for as long as the other source is silent.
  const arrivals = new Queue<{ source: AsyncIterator<Item>; result: IteratorResult<Item> }>();
  function read(source: AsyncIterator<Item>): void {
    source.next().then(
      (result) => arrivals.push({ source, result }),
      (error: unknown) => arrivals.end(error),
    );
  }
  try {
    sources.forEach(read);
    const awaited = new Set(until === "main" ? sources.slice(0, 1) : sources);
    for await (const { source, result } of arrivals) {
      if (result.done) {
        awaited.delete(source);
        if (awaited.size === 0) return;
      } else {
        yield result.value;
        read(source);
      }
    }
  } finally {
    for (const source of sources) source.return?.().catch(() => {});
  }
}
