import { expect, test } from "bun:test";
import { LEAD_BYTES, Lead, LONGEST_LEAD_BYTES } from "../../src/rpc/lead.ts";
import { pipeChannel, readPipe, writeTo } from "../../src/rpc/pipe.ts";
import { until } from "../support/wait.ts";

const PIECE = 64 * 1024;

test("raw bytes and lines come out of a pipe as they went in, wherever its chunks are cut", async () => {
  const written: Buffer[] = [];
  const sink = { write: (data) => written.push(Buffer.from(data)), flush() {} };
  const channel = pipeChannel(readPipe((async function* () {})()), sink as never, () => {});
  const bytes = Buffer.from('\n{"id":7,"raw":3}\n\xff\x00', "latin1");
  channel.send("é before");
  channel.sendRaw(7, bytes);
  channel.send("after");
  await until(() => written.length === 4);
  const wire = Buffer.concat(written);
  for (let cut = 0; cut <= wire.length; cut++) {
    const chunks = ReadableStream.from([wire.subarray(0, cut), wire.subarray(cut)]);
    const [first, ...parts] = await Array.fromAsync(readPipe(chunks));
    expect([first, parts.pop()]).toEqual(["é before", "after"]);
    expect(parts.every(({ id }) => id === 7)).toBe(true);
    expect(Buffer.concat(parts.map(({ item }) => item))).toEqual(bytes);
  }
});

/** Sends for 20 simulated seconds, and tells of the last ten: the share of the link that was used, and the longest queue. */
function simulate(bytesPerMs: number, roundTripMs: number, longest = LONGEST_LEAD_BYTES) {
  const lead = new Lead(longest);
  const acknowledgements: number[] = [];
  let [now, free, sent, queueMs] = [0, 0, 0, 0];
  while (now < 20_000) {
    while (!lead.isFull) {
      lead.send(PIECE, now);
      free = Math.max(free, now) + PIECE / bytesPerMs;
      acknowledgements.push(free + roundTripMs);
      if (now > 10_000) [sent, queueMs] = [sent + PIECE, Math.max(queueMs, free - now)];
    }
    now = acknowledgements.shift();
    lead.acknowledge(PIECE, now);
  }
  return { share: sent / 10_000 / bytesPerMs, queueMs };
}

test("a stream fills a fast link with a long round trip, and keeps the queue before a call short", () => {
  expect(simulate(12_500, 100, LEAD_BYTES).share).toBeLessThan(0.25);
  expect(simulate(12_500, 100).share).toBeGreaterThan(0.9);
  expect(simulate(12_500, 100).queueMs).toBeLessThan(100);
  expect(simulate(4000, 20).queueMs).toBeLessThan(100);
});

test("a write to a broken pipe fails once, and leaves no rejection unhandled", async () => {
  const sink = {
    write: () => Promise.reject(new Error("EPIPE")),
    flush() {
      throw new Error("EPIPE");
    },
  };
  await expect(writeTo(sink as never, "header", "bytes")).rejects.toThrow("EPIPE");
  // An unhandled rejection fails the test, once the event loop has turned.
  await new Promise(setImmediate);
});
