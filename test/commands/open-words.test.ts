import { expect, test } from "bun:test";
import { pathToFileURL } from "node:url";
import { parseLabel } from "../../src/cards/label.ts";
import { sendsInput } from "../../src/protocol/traits.ts";
import { InProcess } from "../support/in-process.ts";

test("a line or a file: address leads to the file's one card, unless a file has that very name", async () => {
  await using home = await InProcess.start();
  const arg = home.write("my app.py", "");
  const open = async (word: string) => {
    const card = await home.call(["open", word]);
    return [card.arg, home.services.cardPlacer.openings.of(parseLabel(card.label).iid).part];
  };
  expect(await open("my app.py:120")).toEqual([arg, `${arg}#L120`]);
  expect(await open("my app.py:120:5:")).toEqual([arg, `${arg}#L120C5`]);
  expect(await open("my app.py#L3-L9")).toEqual([arg, `${arg}#L3-L9`]);
  expect(await open(`${pathToFileURL(arg)}#L7`)).toEqual([arg, `${arg}#L7`]);
  expect(await open(`${pathToFileURL(arg)}`)).toEqual([arg, undefined]);
  const odd = home.write("my app.py:7", "");
  expect(await open("my app.py:7")).toEqual([odd, undefined]);
  expect((await home.call(["open", "absent.py:7"])).error.code).toBe("bad_argument");
});

test("several paths make a card each, with one notification, or else none", async () => {
  await using home = await InProcess.start();
  const [a, b, git] = ["a.ts", "b.ts", "git"].map((name) => home.write(name, ""));
  expect((await home.call(["open", "a.ts", "absent.ts"])).error.code).toBe("bad_argument");
  expect((await home.call(["open", "absent.ts", "a.ts"])).error.code).toBe("plugin_not_found");
  expect(await home.call(["open", "a.ts", "b.ts:2", "git"])).toMatchObject({
    arg: a,
    pane: "desk:1",
    others: [{ arg: b }, { arg: git }],
  });
  expect(home.notified.map(({ title }) => title)).toEqual([expect.stringContaining("Opened a.ts and 2 more")]);
  expect((await home.call(["open", "a.ts", "b.ts", "--replace", "desk:1"])).error.code).toBe("usage");
});

test("copy takes its words in place of standard input", async () => {
  await using home = await InProcess.start();
  const copied: string[] = [];
  home.services.desktop.copy = async (bytes) => copied.push(Buffer.from(bytes).toString()) > 0;
  expect(await home.call(["copy", "héllo", "you"])).toEqual({ code: 0, bytes: 10 });
  expect(copied).toEqual(["héllo you"]);
  const reads = (...words: string[]) => sendsInput(["copy", ...words]);
  expect([reads(), reads("--json", "--"), reads("-")]).toEqual([true, true, true]);
  expect([reads("hello"), reads(""), reads("--", "--json")]).toEqual([false, false, false]);
});
