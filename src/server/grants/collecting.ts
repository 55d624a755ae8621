/** Left to itself, the garbage collector lets some 50 MB of a body's used buffers pile up. */
const COLLECT_EVERY_BYTES = 24 * 2 ** 20;

/** Passes a body through and collects garbage on the way, so that memory stays flat however long the body is. */
export async function* collectingGarbage<Piece extends { length: number }>(
  body: AsyncIterable<Piece> | Iterable<Piece>,
): AsyncGenerator<Piece> {
  let uncollected = 0;
  for await (const piece of body) {
    yield piece;
    uncollected += piece.length;
    if (uncollected < COLLECT_EVERY_BYTES) continue;
    uncollected = 0;
    Bun.gc(true);
  }
}
