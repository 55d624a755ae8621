import { expect, test } from "bun:test";
import { decode, encode, exactText } from "../../../../src/text/decode.ts";
import { resolveWrittenPath } from "../../../../src/web/cards/explorer/paths.ts";
import { MAX_ROWS, parseRows } from "../../../../src/web/cards/explorer/rows.ts";

test.each([
  ["a\nb\n", "a\nb\n"],
  ["a\r\nb\r\n", "a\nb\n"],
  ["a\rb", "a\nb"],
  ["\uFEFFé\r\n", "é\n"],
  ["\uFEFF\uFEFFa", "\uFEFFa"],
  ["a\r\nb\nc\r", "a\r\nb\nc\r"],
  ["a\r\r\nb\rc", "a\r\nb\rc"],
  ["", ""],
])("%j is shown as %j, and written back the same", (raw, text) => {
  const decoded = decode(Buffer.from(raw));
  expect(decoded).toMatchObject({ text, utf8: true });
  expect(Buffer.from(encode(decoded))).toEqual(Buffer.from(raw));
});

test("exact text keeps every byte of UTF-8, a NUL too, and there is none of another encoding", () => {
  expect(exactText(Buffer.from("\uFEFFé\r\na\0b\0"))).toBe("\uFEFFé\r\na\0b\0");
  expect(exactText(Buffer.from("café", "latin1"))).toBeUndefined();
  expect(exactText(Buffer.from("\uFEFFab", "utf16le"))).toBeUndefined();
});

test("other encodings are marked, and binary is no text", () => {
  expect(decode(Buffer.from("café", "latin1"))).toMatchObject({ text: "caf\uFFFD", utf8: false });
  expect(decode(Buffer.from("\uFEFFcafé\r\n", "utf16le"))).toMatchObject({ text: "café\n", utf8: false });
  expect(decode(Buffer.from([0x7f, 0x45, 0, 1]))).toBeUndefined();
});

test.each([
  ["commas", 'a,b\n"1,5","2,5"\n'],
  ["semicolons with decimal commas", "a;b\n1,5;2,5\n"],
  ["tabs", "a\tb\n1,5\t2,5"],
  ["bars", "a|b\n1,5|2,5\n"],
  ["Excel's hint", "sep=;\na;b\n1,5;2,5\n"],
  ["a title and empty rows", "Sales\n\n;\na;b\n1,5;2,5\n\n"],
  ["mixed line ends", "a;b\r\n1,5;2,5\n"],
])("a table with %s has the right cells", (_name, text) => {
  expect(parseRows(text, false)).toMatchObject({ header: ["a", "b"], body: [["1,5", "2,5"]], notes: [] });
});

test("a table loses no title and no extra cell", () => {
  expect(parseRows("Sales,,\na,b,c\n1,2,3,4\n5,6,7\n", false)).toMatchObject({
    titles: ["Sales"],
    header: ["a", "b", "c", ""],
  });
  expect(parseRows("name\nAda\n", false)).toMatchObject({ titles: [], header: ["name"], body: [["Ada"]] });
});

test("empty rows keep their place, and a stray quote is text", () => {
  expect(parseRows("a,b\n1,2\n,\n5,6\n", false).body).toEqual([
    ["1", "2"],
    ["", ""],
    ["5", "6"],
  ]);
  expect(parseRows('a\tb\n"big" pipe\t1\n"x\t""y""\nz"\t2\n', true).body).toEqual([
    ['"big" pipe', "1"],
    ['x\t"y"\nz', "2"],
  ]);
  expect(parseRows('a,b\n1,"2\n3,4\n', false).body).toEqual([
    ["1", '"2'],
    ["3", "4"],
  ]);
});

test("a table says when it is cut", () => {
  expect(parseRows("a,b\n".repeat(MAX_ROWS + 1), false).notes).toEqual([]);
  expect(parseRows("a,b\n".repeat(MAX_ROWS + 2), false).notes).toEqual([expect.stringContaining("100,000 rows")]);
});

test.each([
  ["img/a b.png", "/repo/docs/img/a b.png"],
  ["./../README.md", "/repo/README.md"],
  ["/logo.png", "/repo/logo.png"],
  ["/repo/logo.png", "/repo/logo.png"],
  ["../../../../x", "/x"],
])("the link %s leads to %s", (written, path) => {
  expect(resolveWrittenPath(written, "/repo/docs/plan.md", "/repo/")).toBe(path);
});
