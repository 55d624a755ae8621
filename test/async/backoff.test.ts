import { expect, test } from "bun:test";
import { Backoff } from "../../src/async/backoff.ts";

test("pauses double up to the longest, and start afresh after a reset", () => {
  const backoff = new Backoff(100, 500);
  expect(Array.from({ length: 5 }, () => backoff.next())).toEqual([100, 200, 400, 500, 500]);
  backoff.reset();
  expect(backoff.next()).toBe(100);
});
