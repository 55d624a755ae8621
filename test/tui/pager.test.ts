import { expect, test } from "bun:test";
import { drawText } from "../../src/tui/drawing.ts";
import { Keys } from "../../src/tui/keys.ts";
import { Pager } from "../../src/tui/pager.ts";

const rows = (pager: Pager) => pager.frame().split("\x1b[2K").slice(1).map(Bun.stripANSI);

function paging(title = "digits") {
  const pager = new Pager({ columns: 30, rows: 4 });
  pager.begin(title);
  pager.show(drawText([..."0123456789"].join("\n")));
  return pager;
}

test.each([
  ["k", "012"],
  ["\x1b[6~", "345"],
  ["G\x1b[5~", "456"],
  ["Gjj\x1b[A", "678"],
  ["G\x1b[<64;9;9M", "456"],
  ["Gg\x1bOB", "123"],
])("the keys %j lead to the lines %s", (input, lines) => {
  const pager = paging();
  for (const action of new Keys().read(input)) if (action !== "close") pager.scroll(action);
  expect(rows(pager).slice(0, 3).join("")).toBe(lines);
});

test("a sequence may come in pieces, and pasted text is no keys", () => {
  const keys = new Keys();
  const reads = ["\x1b", "[", "B\x1b[200~q", "jq\x1b[2", "01~q"];
  expect(reads.flatMap((text) => keys.read(text))).toEqual([{ lines: 1 }, "close"]);
});

test("the place outlasts an empty moment, but not another card", () => {
  const pager = paging();
  pager.scroll({ lines: 2 });
  for (const text of ["", "a\nb\nc\nd\ne"]) pager.show(drawText(text));
  expect(rows(pager)[0]).toBe("c");
  pager.begin("other");
  pager.show(drawText("a\nb\nc\nd\ne"));
  expect(rows(pager)[0]).toBe("a");
});

test("the title is text, cut to fit", () => {
  expect(rows(paging(`\x1b[8m${"x".repeat(40)}`))[3]).toBe(" \\x1b[8mxxxxx…  30%  q closes ");
});

test("a drawing of several parts scrolls as one, and only the parts in view are drawn", () => {
  const drawn = new Set();
  const pager = paging();
  pager.show(Array.from({ length: 50 }, (_, part) => () => drawn.add(part) && [`${part}a`, `${part}b`]));
  const after = (lines: number) => {
    pager.scroll({ lines });
    return rows(pager).join(" ").replace(/ +/g, " ");
  };
  expect(after(3)).toBe("1b 2a 2b digits 6% q closes ");
  expect(after(Infinity)).toBe("48b 49a 49b digits 100% q closes ");
  expect(after(-2)).toStartWith("47b 48a 48b");
  expect(after(-Infinity)).toStartWith("0a 0b 1a");
  expect(drawn.size).toBeLessThan(10);
});
