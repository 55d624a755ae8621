import { afterEach, beforeEach, expect, jest, test } from "bun:test";
import { stat } from "node:fs/promises";
import { Queue } from "../../../src/async/queue.ts";
import { ProgramCopies } from "../../../src/web/terminal/program-copies.ts";

beforeEach(() => void jest.useFakeTimers());
afterEach(() => {
  jest.useRealTimers();
  delete navigator.clipboard;
});

function follow(given = {}) {
  const state = { asked: true, trusted: true, refuses: false, clipboard: "", told: [], closed: [], ...given };
  navigator.clipboard = {
    async writeText(text: string) {
      if (state.refuses) throw new Error("not allowed");
      state.clipboard = text;
    },
  };
  const events = new Queue();
  function stream(_method, _params, _signal, closings) {
    void Array.fromAsync(closings, (id) => state.closed.push(id));
    return events;
  }
  const rules = { wasAsked: () => state.asked, isTrusted: () => state.trusted, tellCopied: (t) => state.told.push(t) };
  const copies = new ProgramCopies({ stream }, {}, rules);
  void copies.follow(new AbortController().signal);
  async function hear(...heard: object[]) {
    for (const event of heard) events.push(event);
    // A turn of the event loop, with the clock stopped.
    await stat(".");
    jest.advanceTimersByTime(1);
    return copies.offered.value;
  }
  return { state, copies, hear };
}

test("a copy that the person asked for on their own machine is made at once, and they are told", async () => {
  const { state, hear } = follow();
  expect(await hear({ piece: "one " }, { piece: "two" }, { id: "a" })).toBeUndefined();
  expect(state).toMatchObject({ clipboard: "one two", told: ["one two"], closed: ["a"] });
});

test.each([
  ["nobody asked for", { asked: false }],
  ["comes from a remote machine", { trusted: false }],
  ["the browser refuses", { refuses: true }],
])("a copy that %s waits for a click", async (_, given) => {
  const { state, copies, hear } = follow(given);
  const offer = await hear({ piece: "text" }, { id: "a" });
  expect([offer.text, state.clipboard, state.closed]).toEqual(["text", "", []]);
  state.refuses = false;
  await copies.accept(offer);
  expect([await hear(), state.clipboard, state.closed]).toEqual([undefined, "text", ["a"]]);
});

test("a copy that failed leaves the clipboard alone, and an offer ends when another window closes it", async () => {
  const { state, hear } = follow({ clipboard: "mine" });
  expect(await hear({ id: "a", fault: "Too large." })).toMatchObject({ fault: "Too large." });
  expect([await hear({ closed: true }), state.clipboard]).toEqual([undefined, "mine"]);
});

test("after Dismiss, only a copy that the person asked for is offered within ten seconds", async () => {
  const { state, copies, hear } = follow({ asked: false, trusted: false });
  copies.dismiss(await hear({ piece: "1" }, { id: "a" }));
  expect(await hear({ piece: "2" }, { id: "b" })).toBeUndefined();
  jest.advanceTimersByTime(10_000);
  expect(copies.offered.value.text).toBe("2");
  copies.dismiss(copies.offered.value);
  state.asked = true;
  expect((await hear({ piece: "3" }, { id: "c" })).text).toBe("3");
});
