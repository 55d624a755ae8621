import { expect, jest, spyOn, test } from "bun:test";
import { readHookInput } from "../../src/client/hook-input.ts";

function eventAfter(ms: number) {
  const arrival = Promise.withResolvers<Uint8Array>();
  using _slice = spyOn(Bun.stdin, "slice").mockReturnValue({ bytes: () => arrival.promise });
  jest.useFakeTimers();
  try {
    const event = readHookInput();
    jest.advanceTimersByTime(ms);
    arrival.resolve(Buffer.from('{"hook_event_name":"Stop"}'));
    return event;
  } finally {
    jest.useRealTimers();
  }
}

test("an event that a busy machine delays is still read", async () => {
  expect(await eventAfter(29_000)).toEqual({ hook_event_name: "Stop" });
});

test("an input that does not end is refused", async () => {
  await expect(eventAfter(31_000)).rejects.toThrow("did not end within 30 s");
});
