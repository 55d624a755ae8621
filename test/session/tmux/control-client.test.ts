import { expect, jest, test } from "bun:test";
import { stat } from "node:fs/promises";
import { Changes } from "../../../src/async/changes.ts";
import { Queue } from "../../../src/async/queue.ts";
import { ControlClient } from "../../../src/session/tmux/control-client.ts";

test("only the first frames after a key come before their turn", async () => {
  const [printed, stop] = [new Queue(), new AbortController()];
  const server = { controlLaunch() {}, machine: { process: { run: () => printed } } };
  let frames = 0;
  async function framesAfter(line: string) {
    printed.push({ stdout: Buffer.from(`${line}\n`) });
    // A turn of the event loop, with the clock stopped.
    await stat(".");
    return frames;
  }
  const output = () => framesAfter("%extended-output %0 0 : a");
  jest.useFakeTimers();
  try {
    const client = new ControlClient(server, "$0", stop.signal);
    void Array.fromAsync(client.watch("%0", new Changes(), stop.signal), () => frames++);
    client.expectEcho("%1");
    expect(await output()).toBe(1);
    client.expectEcho("%0");
    expect(await framesAfter("%paste-buffer-changed ovvi-1")).toBe(2);
    expect(await framesAfter("%paste-buffer-deleted ovvi-1")).toBe(2);
    expect([await output(), await output(), await output(), await output()]).toEqual([3, 4, 5, 5]);
  } finally {
    stop.abort();
    printed.end();
    jest.useRealTimers();
  }
});
