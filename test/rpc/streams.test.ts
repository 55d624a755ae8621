import { expect, test } from "bun:test";
import * as v from "valibot";
import { aborted } from "../../src/async/abort.ts";
import { Queue } from "../../src/async/queue.ts";
import { Caller } from "../../src/rpc/caller.ts";
import { Bytes, call, NoParams, NoResult, stream } from "../../src/rpc/contract.ts";
import { LEAD_BYTES } from "../../src/rpc/lead.ts";
import { Random } from "../support/random.ts";
import { until } from "../support/wait.ts";
import { channels, failure, link } from "./link.ts";

const BLOCK = "x".repeat(1024);
const LEAD_BLOCKS = LEAD_BYTES / BLOCK.length;

const contract = {
  pipe: {
    ping: call(NoParams, NoResult),
    count: stream(v.object({ to: v.number(), fault: v.optional(v.string()) }), v.number()),
    ticks: stream(NoParams, NoResult),
    flood: stream(NoParams, v.string()),
    echo: stream(NoParams, Bytes, Bytes),
    save: stream(NoParams, v.number(), v.string()),
  },
};

/** Blocks without end, counted as they are taken. */
class Source {
  taken = 0;
  released = false;

  async *[Symbol.asyncIterator]() {
    try {
      for (;;) {
        this.taken++;
        yield BLOCK;
      }
    } finally {
      this.released = true;
    }
  }
}

async function* each(items) {
  yield* items;
}

async function linked() {
  const source = new Source();
  const saving = { begin: Promise.withResolvers<void>(), most: Infinity, count: 0, fault: undefined };
  const ends = await link(contract, {
    pipe: {
      ping: async () => {},
      async *count({ to, fault }) {
        for (let number = 1; number <= to; number++) yield number;
        if (fault) throw Object.assign(new Error("it broke"), { code: fault });
      },
      async *ticks(_params, signal) {
        yield;
        await aborted(signal);
      },
      flood: () => source,
      echo: (_params, _signal, input) => input,
      async *save(_params, _signal, input) {
        yield 0;
        await saving.begin.promise;
        try {
          for await (const _block of input) if (++saving.count === saving.most) break;
        } catch (error) {
          saving.fault = error.code;
          throw error;
        }
        yield saving.count;
      },
    },
  });
  const stop = new AbortController();
  const { pipe } = ends.remote;
  /** Two round trips: whatever either end could send by now has arrived. */
  const settle = () => pipe.ping({}).then(() => pipe.ping({}));
  return { ...ends, pipe, source, saving, stop, signal: stop.signal, settle };
}

test("a stream longer than many windows arrives whole and in order", async () => {
  using ends = await linked();
  const numbers = await Array.fromAsync(ends.pipe.count({ to: 30_000 }, ends.signal));
  expect(numbers).toEqual(Array.from({ length: 30_000 }, (_, at) => at + 1));
});

test("a stream's error comes after the items before it", async () => {
  using ends = await linked();
  const numbers = ends.pipe.count({ to: 2, fault: "EIO" }, ends.signal);
  expect([(await numbers.next()).value, (await numbers.next()).value]).toEqual([1, 2]);
  expect(await failure(numbers.next())).toEqual({ code: "EIO", message: "it broke" });
});

test("an item may be empty", async () => {
  using ends = await linked();
  expect(await ends.pipe.ticks({}, ends.signal).next()).toEqual({ done: false, value: undefined });
});

test("streams at once carry bytes both ways, in items smaller and larger than the window", async () => {
  using ends = await linked();
  const echoes = [1, 2, 3].map(async (seed) => {
    const random = new Random(seed);
    const items = [0, 1, 70_000, 600_000, 3, 200_000, 200_000, 9].map((size) => random.bytes(size));
    expect(await Array.fromAsync(ends.pipe.echo({}, ends.signal, each(items)))).toEqual(items);
  });
  await Promise.all(echoes);
});

test("a slow reader bounds the writer, and reading lets it go on", async () => {
  using ends = await linked();
  const blocks = ends.pipe.flood({}, ends.signal);
  for (let read = 1; read <= 4 * LEAD_BLOCKS; read++) {
    await blocks.next();
    if (read % 100 !== 1) continue;
    await ends.settle();
    expect(ends.source.taken - read).toBeWithin(LEAD_BLOCKS / 2, LEAD_BLOCKS);
  }
});

test("a slow method bounds the caller's input, and one that ends early releases it", async () => {
  using ends = await linked();
  const input = new Source();
  const counts = ends.pipe.save({}, ends.signal, input);
  await counts.next();
  await ends.settle();
  expect(input.taken).toBeWithin(LEAD_BLOCKS / 2, LEAD_BLOCKS);
  ends.saving.most = 4 * LEAD_BLOCKS;
  ends.saving.begin.resolve();
  await until(() => input.released, undefined, 3000);
  expect(await Array.fromAsync(counts)).toEqual([4 * LEAD_BLOCKS]);
});

test("a call waits behind no more than a window or two of a stream at full speed", async () => {
  using ends = await linked();
  let read = 0;
  const reading = (async () => {
    for await (const _block of ends.pipe.flood({}, ends.signal)) read++;
  })();
  await until(() => read > LEAD_BLOCKS);
  for (let round = 0; round < 10; round++) {
    const before = read;
    await ends.pipe.ping({});
    expect(read - before).toBeLessThanOrEqual(2 * LEAD_BLOCKS);
  }
  ends.stop.abort();
  await reading;
});

test("leaving the loop ends the writer", async () => {
  using ends = await linked();
  for await (const _block of ends.pipe.flood({}, ends.signal)) break;
  await ends.settle();
  expect(ends.source.released).toBe(true);
});

test("an abort ends the writer, and the reader gets nothing more", async () => {
  using ends = await linked();
  const blocks = ends.pipe.flood({}, ends.signal);
  await blocks.next();
  await ends.settle();
  ends.stop.abort();
  await ends.settle();
  expect(ends.source.released).toBe(true);
  expect((await blocks.next()).done).toBe(true);
});

test("an abort wakes a reader that waits, and one that then loses the channel ends quietly", async () => {
  using ends = await linked();
  const [waiting, cut] = [ends.pipe.ticks({}, ends.signal), ends.pipe.ticks({}, ends.signal)];
  await Promise.all([waiting.next(), cut.next()]);
  const next = waiting.next();
  ends.stop.abort();
  ends.caller.close("gone");
  expect([(await next).done, (await cut.next()).done]).toEqual([true, true]);
});

test("an abort releases the input, though nobody reads on", async () => {
  using ends = await linked();
  const input = new Source();
  await ends.pipe.save({}, ends.signal, input).next();
  ends.stop.abort();
  await ends.settle();
  expect(input.released).toBe(true);
});

test.each(["an abort", "a close", "a failing input"])("input cut by %s does not look complete", async (cause) => {
  using ends = await linked();
  const input = new Queue<string>();
  input.push("half");
  ends.saving.begin.resolve();
  const counts = ends.pipe.save({}, ends.signal, input);
  await counts.next();
  await until(() => ends.saving.count === 1);
  if (cause === "an abort") ends.stop.abort();
  else if (cause === "a close") ends.caller.close("gone");
  else input.end(new Error("gone"));
  expect(await until(() => ends.saving.fault, undefined, 3000)).toBe("closed");
  if (cause !== "an abort") expect((await failure(counts.next())).message).toBe("gone");
});

test("an input item of the wrong shape fails the stream", async () => {
  using ends = await linked();
  ends.saving.begin.resolve();
  expect((await failure(Array.fromAsync(ends.pipe.save({}, ends.signal, each([7]))))).code).toBe("invalid");
});

test("a lost channel fails the reader and ends the writer", async () => {
  using ends = await linked();
  const blocks = ends.pipe.flood({}, ends.signal);
  await blocks.next();
  ends.far.close();
  expect((await failure(Array.fromAsync(blocks))).code).toBe("closed");
  await until(() => ends.source.released);
});

test("a writer that ignores flow control loses the channel", async () => {
  using ends = await channels();
  const caller = new Caller(ends.near);
  void caller.stream("pipe.flood", {}, new AbortController().signal).next();
  for (let sent = 0; sent < 2 * LEAD_BLOCKS; sent++) ends.far.send(JSON.stringify({ id: 1, item: BLOCK }));
  expect((await caller.closed).message).toContain("ignores flow control");
});
