import { expect, test } from "bun:test";
import { appendFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { linesTranscript } from "../../src/agents/lines.ts";
import { localMachine } from "../../src/machine/local/index.ts";
import { Home } from "../support/home.ts";
import { until } from "../support/wait.ts";

const line = (text: string, more = {}) => `${JSON.stringify({ text, ...more })}\n`;
const textOf = ({ text, rewound }) => (rewound ? `(${text})` : text);

/** Follows a transcript whose records are `{text}`, with `id` and `parent` in a tree. */
function follow(home: Home, contents: string) {
  const path = home.write("transcript.jsonl", contents);
  const machine = localMachine({ env: home.env, listener: "test", executable: "", warn() {} });
  const seen = { texts: [] as string[], older: undefined, resets: 0, bytesRead: 0 };
  const { read } = machine.files;
  machine.files.read = (params, signal) => {
    seen.bytesRead += params.end - params.start;
    return read(params, signal);
  };
  const transcript = linesTranscript(
    machine,
    async () => path,
    ({ text, id, parent }, place) => ({
      entries: [{ id: place, kind: "answer", text: text.slice(0, 20) }],
      node: id && { id, parent },
    }),
  );
  const stop = new AbortController();
  home.defer(() => stop.abort());
  void (async () => {
    for await (const { entries, reset, older } of transcript.follow(stop.signal)) {
      if (reset) Object.assign(seen, { texts: [], older, resets: seen.resets + 1 });
      seen.texts = seen.texts.concat(entries.map(textOf));
    }
  })();
  const shows = (...texts: string[]) => until(() => seen.resets > 0 && Bun.deepEquals(seen.texts, texts), `${texts}`);
  async function all() {
    await until(() => seen.resets);
    let texts = seen.texts;
    for (let cursor = seen.older; cursor; ) {
      const page = await transcript.older(cursor, stop.signal);
      texts = page.entries.map(textOf).concat(texts);
      cursor = page.older;
    }
    return texts;
  }
  return { path, seen, shows, all };
}

test("a half-written line waits for its end, and damaged or unknown ones are passed over", async () => {
  await using home = new Home();
  const { path, seen, shows } = follow(
    home,
    `\ufeff${line("one").replace("\n", "\r\n")}not json\n{"type":"new"}\n{"text":"tw`,
  );
  await shows("one");
  appendFileSync(path, `o"}\n${line("three")}`);
  await shows("one", "two", "three");
  expect(seen.resets).toBe(1);
});

test("a transcript that is cut, rewritten, replaced or deleted is read afresh", async () => {
  await using home = new Home();
  const { path, seen, shows } = follow(home, line("one") + line("two"));
  await shows("one", "two");
  writeFileSync(path, line("cut"));
  await shows("cut");
  writeFileSync(path, line("new") + line("and longer"), { flag: "r+" });
  await shows("new", "and longer");
  renameSync(home.write("other", line("x") + line("y") + line("zzzzzzzzzzzz")), path);
  await shows("x", "y", "zzzzzzzzzzzz");
  rmSync(path);
  await shows();
  expect(seen.older).toBeNull();
});

test("a long one is read from its end, an append costs only its own bytes, and the pages make up the whole", async () => {
  await using home = new Home();
  const texts = Array.from({ length: 4000 }, (_, n) => `record ${n}`);
  const padding = (n: number) => ({ padding: "é".repeat(n === 100 ? 700_000 : 500) });
  const { path, seen, all } = follow(home, texts.map((text, n) => line(text, padding(n))).join(""));
  await until(() => seen.resets);
  expect(seen.bytesRead).toBeLessThan(300_000);
  seen.bytesRead = 0;
  appendFileSync(path, line("last"));
  await until(() => seen.texts.at(-1) === "last");
  expect(seen.bytesRead).toBeLessThan(1000);
  expect(await all()).toEqual([...texts, "last"]);
});

test("a record over 16 MiB hides no other, and is said to be left out", async () => {
  await using home = new Home();
  const { all } = follow(
    home,
    line("before", { id: "a", parent: null }) +
      line("huge", { id: "b", parent: "a", padding: "x".repeat(20 * 2 ** 20) }) +
      line("after", { id: "c", parent: "b" }),
  );
  expect(await all()).toEqual(["before", expect.stringContaining("over 16 MiB"), "after"]);
});

test("of a tree, all but the path to the last record is marked as rewound", async () => {
  await using home = new Home();
  const node = (id: string, parent: string | null) => line(id, { id, parent });
  const { path, seen, shows } = follow(home, node("a", null) + node("b", "a") + node("c", "a"));
  await shows("a", "(b)", "c");
  appendFileSync(path, node("d", "c"));
  await shows("a", "(b)", "c", "d");
  expect(seen.resets).toBe(1);
  appendFileSync(path, node("e", "b"));
  await shows("a", "b", "(c)", "(d)", "e");
});

test("the turns before a new root are rewound on every page", async () => {
  await using home = new Home();
  const ids = Array.from({ length: 100 }, (_, n) => `old ${n}`);
  const old = ids.map((id, n) => line(id, { id, parent: ids[n - 1] ?? null, padding: "x".repeat(8000) })).join("");
  const anew = follow(home, old + line("new", { id: "new", parent: null }));
  expect(await anew.all()).toEqual([...ids.map((id) => `(${id})`), "new"]);
  expect(anew.seen.older).not.toBeNull();
});

test("a first prompt that is longer than a page is still the title", async () => {
  await using home = new Home();
  const path = home.write("transcript.jsonl", line("Match this", { image: "x".repeat(2e6) }) + line("Later"));
  const machine = localMachine({ env: home.env, listener: "test", executable: "", warn() {} });
  const reader = ({ text }, id: string) => ({ entries: [{ id, kind: "prompt", text }] });
  expect(await linesTranscript(machine, async () => path, reader).title(AbortSignal.timeout(10_000))).toBe(
    "Match this",
  );
});
