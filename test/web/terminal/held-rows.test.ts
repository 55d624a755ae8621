import { expect, test } from "bun:test";
import { withWraps } from "../../../src/session/wraps.ts";
import { markedCell } from "../../../src/text/cells.ts";
import { aroundScreen, drawRows, rowsBefore } from "../../../src/web/terminal/held-rows.ts";
import { seenRows } from "../../../src/web/terminal/seen-rows.ts";
import { columnOf, linesOf, pageTerminal } from "../../support/page-terminal.ts";

const rows = (words: string) => words.split(",").map((text) => ({ text, wraps: false }));
const numbers = (first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, at) => ({ text: `line ${first + at}`, wraps: false }));

test("the screen is found in a history that has grown since it was drawn", () => {
  expect(aroundScreen(numbers(5, 8), numbers(1, 20), false)).toEqual({ rows: numbers(1, 20), top: 4 });
  expect(aroundScreen(rows("$,,"), rows("$,out,$"), false)).toEqual({ rows: rows("$,out,$,,"), top: 2 });
  expect(aroundScreen(rows("abc,def"), rows("old,abcd,defg"), true)).toEqual({ rows: rows("old,abcd,defg"), top: 1 });
});

test("a row that has changed since stays as it was seen, and nothing later follows it", () => {
  expect(aroundScreen(rows("a,b,10%,"), rows("old,a,b,20%,new,newer"), false)).toEqual({
    rows: rows("old,a,b,10%,"),
    top: 1,
  });
});

test("a screen that is not in the history gets no other text around it", () => {
  expect(aroundScreen(numbers(5, 8), numbers(100, 120), false)).toBeUndefined();
  expect(aroundScreen(rows("--,a,b,c"), rows("--,x,y,z,--"), false)).toBeUndefined();
});

test("a longer history adds only what came before, and nothing once it has dropped the held rows", () => {
  expect(rowsBefore(numbers(50, 60), numbers(10, 90))).toEqual(numbers(10, 49));
  expect(rowsBefore(numbers(50, 60), numbers(58, 138))).toEqual([]);
  expect(rowsBefore(rows("y,y,y"), rows("y,y,y,y,y"))).toEqual(rows("y,y"));
});

test("rows that were seen are drawn again with their colours and their cells", async () => {
  const family = markedCell({ text: "👨‍👩‍👧", width: 2 });
  const seen = seenRows(await pageTerminal(20, 2, `\x1b[1;38;2;1;2;3;44ma\x1b[0m${family}|\r\nb`));
  const again = await pageTerminal(20, 2, drawRows(seen.rows));
  expect([seen.width, linesOf(again), columnOf(again, 0, "|")]).toEqual([4, ["a👨‍👩‍👧|", "b"], 3]);
  const [first, last] = [0, 3].map((x) => again.buffer.active.getLine(0).getCell(x));
  expect([first.getFgColor(), first.getBgColor(), first.isBold() > 0]).toEqual([0x010203, 4, true]);
  expect(last.isAttributeDefault()).toBe(true);
});

test("wraps are found although the pane printed between the two readings", () => {
  const wrapped = (all: string[], joined: string) =>
    withWraps(all, joined).flatMap(({ text, wraps }) => (wraps ? text : []));
  const later = numbers(10, 69).map(({ text }) => text);
  const earlier = `line 8\nline 9\n${later.join("\n")}`;
  expect(wrapped([...later, "abc ", "d", "new"], `${earlier}\nabc d`)).toEqual(["abc "]);
  expect(wrapped(["20%", "abcd", "e"], "10%\nabcde")).toEqual(["abcd"]);
});
