import { afterEach, beforeEach, expect, jest, mock, test } from "bun:test";
import { Forward, GRACE_MS, TAB_GRACE_MS } from "../../src/forward/forward.ts";

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

function setUp() {
  const lapse = mock();
  const forward = new Forward(undefined, lapse);
  function hold() {
    const holder = new AbortController();
    forward.hold(holder.signal);
    return () => holder.abort();
  }
  function lapsesAfter(ms) {
    jest.advanceTimersByTime(ms);
    return lapse.mock.calls.length;
  }
  return { forward, hold, lapsesAfter };
}

test("a forward ends a grace after its last holder lets go", () => {
  const { hold, lapsesAfter } = setUp();
  hold()();
  expect(lapsesAfter(GRACE_MS - 1)).toBe(0);
  const [card, connection] = [hold(), hold()];
  card();
  expect(lapsesAfter(GRACE_MS * 2)).toBe(0);
  connection();
  expect(lapsesAfter(GRACE_MS)).toBe(1);
});

test("one that a tab has loaded outlasts its card", () => {
  const { forward, hold, lapsesAfter } = setUp();
  forward.inTab = true;
  hold()();
  expect(lapsesAfter(TAB_GRACE_MS - 1)).toBe(0);
  expect(lapsesAfter(1)).toBe(1);
});
