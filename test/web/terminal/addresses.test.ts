import { expect, test } from "bun:test";
import { Terminal } from "@xterm/headless";
import { addressesAt, withinLine } from "../../../src/web/terminal/addresses.ts";

/** Draws each row by itself, as frames do. */
async function found(rows, row) {
  const terminal = new Terminal({ cols: 30, rows: 5, allowProposedApi: true });
  await new Promise((done) => terminal.write(rows.map((text, y) => `\x1b[${y + 1}H${text}`).join(""), done));
  return addressesAt(terminal.buffer.active, 30, row);
}

test("an address that fills its row goes on in the next", async () => {
  const rows = ["見る https://example.com/abcde", "fgh?x=1 and", "more"];
  const range = { start: { x: 6, y: 1 }, end: { x: 7, y: 2 } };
  const pieces = [
    { row: rows[0], part: "https://example.com/abcde" },
    { row: rows[1], part: "fgh?x=1" },
  ];
  for (const row of [1, 2]) {
    expect(await found(rows, row)).toEqual([{ text: "https://example.com/abcdefgh?x=1", range, pieces }]);
  }
  expect(await found(rows, 3)).toEqual([]);
});

test("an address that begins a row is its own, unless it is a parameter's value", async () => {
  const [full, next] = ["https://example.com/abcdefg?to", "https://a.test/"];
  const texts = async (rows, row) => (await found(rows, row)).map(({ text }) => text);
  expect([await texts([full, next], 1), await texts([full, next], 2)]).toEqual([[full], [next]]);
  const asking = full.replace("g?to", "?to=");
  expect(await texts([asking, next], 2)).toEqual([asking + next]);
});

test.each([
  ["(see http://a.test/b).", "http://a.test/b"],
  ["http://a.test/b_(c),", "http://a.test/b_(c)"],
  ["│http://[::1]:80/│", "http://[::1]:80/"],
])("the address in %s ends before the marks around it", async (line, address) => {
  expect((await found([line, "next"], 1)).map(({ text }) => text)).toEqual([address]);
});

const [FULL, LATE] = ["https://example.com/abcdefghij", "See https://example.com/abcdef"];

test.each([
  ["ends its line", [LATE, "Done in 3 s"], [], [LATE.slice(4), undefined]],
  ["is followed by a prompt", [FULL, "ada@box:~$"], [], [FULL, undefined]],
  ["is followed by a file's line", [LATE, "src/app.py:12"], [], [LATE.slice(4), "src/app.py:12"]],
  ["wraps", [LATE, "gh and"], [0], Array(2).fill(`${LATE.slice(4)}gh`)],
  ["wraps and then ends", [FULL, "k".repeat(30), "Done"], [0], [...Array(2).fill(FULL + "k".repeat(30)), undefined]],
  ["is followed by one word", [FULL, "Done"], [], [FULL, undefined]],
  ["wraps before a capital", [LATE, "Page"], [0], Array(2).fill(`${LATE.slice(4)}Page`)],
  ["is on zsh's command line", [LATE, "gh?x=1 | jq"], [], Array(2).fill(`${LATE.slice(4)}gh?x=1`)],
  ["is broken by its program", [FULL, "klm"], [], Array(2).fill(`${FULL}klm`)],
])("a click on each row of an address that %s", async (_, rows, wrapping, opened) => {
  const history = rows.map((text, y) => ({ text, wraps: wrapping.includes(y) }));
  const clicks = rows.map(async (_, y) => withinLine((await found(rows, y + 1))[0], y + 1, history));
  expect(await Promise.all(clicks)).toEqual(opened);
});
