import { expect, test } from "bun:test";
import { Queue } from "../../../src/async/queue.ts";
import { Link } from "../../../src/machine/remote/link.ts";

const BEAT_MS = 1;

/** A link to a relay that answers a ping only when `answers` says so. */
function linkTo(answers: (pings: number) => boolean) {
  const lines = new Queue<string>();
  const relay = { pings: 0 };
  function write(line: string) {
    if (answers(++relay.pings)) lines.push(JSON.stringify({ id: JSON.parse(line).id, ok: true }));
  }
  const shell = { lines, stdin: { write, flush() {} }, close: async () => lines.end() };
  return { link: new Link(shell as never), relay };
}

test("a link lasts while its relay answers, and is given up after five silent beats", async () => {
  const { link, relay } = linkTo((pings) => pings <= 20);
  expect(await link.watch(BEAT_MS)).toBe("the machine stopped answering");
  expect(relay.pings).toBe(25);
});

test("a laptop that slept through many beats keeps its link", async () => {
  const { link, relay } = linkTo((pings) => {
    // The whole process stands still, with a ping unanswered.
    if (pings === 1) Bun.sleepSync(20 * BEAT_MS);
    if (pings === 10) void link.close("done");
    return pings > 1 && pings < 10;
  });
  expect(await link.watch(BEAT_MS)).toBe("done");
  expect(relay.pings).toBe(10);
});
