import { Queue } from "./queue.ts";

/** Yields the items of `main` and `side` as they come, until `main` ends. Each is read only as fast as consumed. */
export async function* interleave<Item>(main: AsyncIterable<Item>, side: AsyncIterable<Item>): AsyncGenerator<Item> {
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
    for await (const { source, result } of arrivals) {
      if (result.done && source === sources[0]) return;
      if (result.done) continue;
      yield result.value;
      read(source);
    }
  } finally {
    for (const source of sources) source.return?.().catch(() => {});
  }
}
