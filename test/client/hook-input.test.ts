import { expect, jest, spyOn, test } from "bun:test";
import { readHookInput } from "../../src/client/hook-input.ts";

test("an event is read however late it arrives", async () => {
  const arrival = Promise.withResolvers<Uint8Array>();
  using _slice = spyOn(Bun.stdin, "slice").mockReturnValue({ bytes: () => arrival.promise });
  jest.useFakeTimers();
  try {
    const event = readHookInput();
    jest.advanceTimersByTime(600_000);
    arrival.resolve(Buffer.from('{"hook_event_name":"Stop"}'));
    expect(await event).toEqual({ hook_event_name: "Stop" });
  } finally {
    jest.useRealTimers();
  }
});
