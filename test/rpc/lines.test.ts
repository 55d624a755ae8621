import { expect, test } from "bun:test";
import { readLines } from "../../src/rpc/lines.ts";
import { forAll, type Random } from "../support/random.ts";

async function* chunked(text: string, random: Random) {
  const bytes = Buffer.from(text);
  const most = random.pick([2, 5, 1000]);
  for (let at = 0; at < bytes.length; ) {
    const size = random.below(most);
    yield bytes.subarray(at, at + size);
    at += size;
  }
}

const lineOf = (random: Random) => random.text().replaceAll("\n", "");

test("any chunking gives the same lines, and an unfinished last one is left out", () =>
  forAll(async (random) => {
    const lines = random.list(8, () => lineOf(random));
    const text = lines.map((line) => `${line}\n`).join("") + lineOf(random);
    expect(await Array.fromAsync(readLines(chunked(text, random), 1000))).toEqual(lines);
  }));

test("the limit is in bytes, for each line, and exact", () =>
  forAll(async (random) => {
    const line = `${lineOf(random)}é`;
    const size = Buffer.byteLength(line);
    const read = (limit: number) => Array.fromAsync(readLines(chunked(`${line}\n${line}\n`, random), limit));
    expect(await read(size)).toEqual([line, line]);
    await expect(read(size - 1)).rejects.toThrow(`longer than ${size - 1} bytes`);
  }));

test("an endless line is refused as soon as it passes the limit", async () => {
  let chunks = 0;
  async function* endless() {
    for (;;) {
      chunks++;
      yield Buffer.alloc(100, "x");
    }
  }
  await expect(readLines(endless(), 1000).next()).rejects.toThrow("longer than 1000 bytes");
  expect(chunks).toBe(11);
});

test("a broken character spoils only its own line", async () => {
  async function* chunks() {
    yield Uint8Array.of(0xe6, 0xbc);
    yield Buffer.from("\nnext\n");
  }
  expect(await Array.fromAsync(readLines(chunks(), 10))).toEqual(["\ufffd", "next"]);
});
