import { expect, test } from "bun:test";
import { RateLimiter } from "../../src/attention/rate-limiter.ts";

test("an asker may send again after 10 s, and the same pane of another machine at once", () => {
  let now = 0;
  const gate = new RateLimiter(() => now);
  gate.reserve("one", "w1:p1");
  gate.reserve("two", "w1:p1");
  now = 9999;
  expect(() => gate.reserve("one", "w1:p1")).toThrow("every 10 s; try again in 1 s");
  now = 10_000;
  expect(() => gate.reserve("one", "w1:p1")).not.toThrow();
});

test("a machine at its cap waits out the minute, and holds up no other", () => {
  let now = 0;
  const gate = new RateLimiter(() => now);
  for (; now < 60; now++) gate.reserve("one", `pane ${now}`);
  now = 59_999;
  expect(() => gate.reserve("one", "new")).toThrow("60 notifications a minute; try again in 1 s");
  gate.reserve("two", "new");
  now = 60_000;
  gate.reserve("one", "new");
  expect(() => gate.reserve("one", "newer")).toThrow("a minute");
});

test("a clock that is set back blocks nobody", () => {
  let now = 3_600_000;
  const gate = new RateLimiter(() => now);
  gate.reserve("one", "w1:p1");
  now = 0;
  expect(() => gate.reserve("one", "w1:p1")).not.toThrow();
});
