import { Changes } from "./changes.ts";

/** Yields the items of several sources as they come. Each source is read only as fast as the consumer reads. */
export async function* merge<Item>(...sources: AsyncIterable<Item>[]): AsyncGenerator<Item> {
  const arrived: (() => { source: AsyncIterator<Item>; result: IteratorResult<Item> })[] = [];
  const woken = new Changes();
  function read(source: AsyncIterator<Item>): void {
    source
      .next()
      .then(
        (result) => arrived.push(() => ({ source, result })),
        (error: unknown) =>
          arrived.push(() => {
            throw error;
          }),
      )
      .then(() => woken.announce());
  }
  const iterators = sources.map((source) => source[Symbol.asyncIterator]());
  iterators.forEach(read);
  try {
    for (let open = sources.length; open > 0; ) {
      const next = arrived.shift()?.();
      if (!next) await woken.next();
      else if (next.result.done) open--;
      else {
        yield next.result.value;
        read(next.source);
      }
    }
  } finally {
    for (const iterator of iterators) iterator.return?.().catch(() => {});
  }
}
