import { expect, jest, test } from "bun:test";
import { open } from "node:fs/promises";
import { files } from "../../src/machine/local/files.ts";
import { Home } from "../support/home.ts";

test("with no file watch, a write to a file that is held open is told long before another file's", async () => {
  await using home = new Home();
  const path = home.write("transcript.jsonl", "");
  await using file = await open(path, "a");
  const stop = new AbortController();
  const told = { heldOpen: 0, other: 0 };
  jest.useFakeTimers();
  try {
    for (const name of ["heldOpen", "other"] as const) {
      const versions = files(home.path, false).watch({ path, heldOpen: name === "heldOpen" }, stop.signal);
      await versions[Symbol.asyncIterator]().next();
      void Array.fromAsync(versions, () => told[name]++);
    }
    await file.write("a record\n");
    for (let ms = 0; ms < 200; ms += 10) {
      jest.advanceTimersByTime(10);
      await file.stat();
    }
    expect(told).toEqual({ heldOpen: 1, other: 0 });
  } finally {
    stop.abort();
    jest.useRealTimers();
  }
});
