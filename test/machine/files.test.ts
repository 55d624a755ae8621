import { expect, jest, spyOn, test } from "bun:test";
import * as fs from "node:fs";
import { open } from "node:fs/promises";
import { files } from "../../src/machine/local/files.ts";
import { inPieces } from "../../src/rpc/flow.ts";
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

const save = (home: Home, name: string, text: string) =>
  Array.fromAsync(files(home.path, false).write({ path: home.at(name) }, undefined, inPieces(Buffer.from(text))));

test("a save reaches the file's other hard links, but not a store of packages", async () => {
  await using home = new Home();
  fs.linkSync(home.write("notes", "the old text"), home.at("twin"));
  await save(home, "notes", "new");
  expect([home.read("twin"), home.list(".")]).toEqual(["new", ["notes", "twin"]]);
  fs.linkSync(home.write("node_modules/a/index.js", "old"), home.at("store"));
  await save(home, "node_modules/a/index.js", "new");
  expect([home.read("node_modules/a/index.js"), home.read("store")]).toEqual(["new", "old"]);
});

test("a save that fails midway leaves a hard-linked file as it was", async () => {
  await using home = new Home();
  fs.linkSync(home.write("notes", "old"), home.at("twin"));
  using _failing = spyOn(fs, "fsyncSync").mockImplementationOnce(() => {
    throw new Error("no space left");
  });
  await expect(save(home, "notes", "a longer text")).rejects.toThrow("no space left");
  expect([home.read("notes"), home.read("twin"), home.list(".")]).toEqual(["old", "old", ["notes", "twin"]]);
});
