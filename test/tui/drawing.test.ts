import { expect, test } from "bun:test";
import { type Drawing, drawColoured, drawMarkdown, drawPatch, drawText } from "../../src/tui/drawing.ts";

function rowsOf(drawing: Drawing) {
  expect(drawing.length).toBeGreaterThan(1);
  return drawing.flatMap((part) => part(200));
}
const WORDS = "word ".repeat(30);

test("a long text loses nothing between its parts, even inside a line", () => {
  expect(rowsOf(drawText(`${WORDS}\r\n\r\n`.repeat(300))).join("\n")).toBe(`${WORDS}\n\n`.repeat(300).slice(0, -1));
  const line = `a${"😀".repeat(70_000)}`;
  expect(rowsOf(drawText(line)).join("")).toBe(line);
});

test("a hunk goes on in the next part", () => {
  const rows = rowsOf(drawPatch(`diff a\n@@ -1 +1 @@\n${`--- ${WORDS}\n`.repeat(300)}`));
  expect(new Set(rows.slice(2))).toEqual(new Set([`\x1b[31m--- ${WORDS}\x1b[0m`]));
});

test("long Markdown reads as its sections do, with links that are defined far away", () => {
  const [section, link] = [`# A [b]\n\n${WORDS}\n\n~~~\n\n# code\n~~~\n\n`, "[B]: https://example.org\n"];
  const one = drawMarkdown(section + link)[0](200)
    .map(Bun.stripANSI)
    .join("\n");
  expect(one).toContain("example.org");
  expect(
    rowsOf(drawMarkdown(section.repeat(400) + link))
      .map(Bun.stripANSI)
      .join("\n"),
  ).toBe(Array(400).fill(one).join("\n\n"));
});

test.each([
  ["code block", "```\n", `**${WORDS}\n`, /^│ \*\*word/],
  ["table", "|a|\n|-|\n", `|${WORDS}|\n`, /^│ word/],
])("a %s that is longer than a part stays one", (_, head, line, shape) => {
  const rows = rowsOf(drawMarkdown(head + line.repeat(1000))).map(Bun.stripANSI);
  expect(rows.filter((row) => shape.test(row)).length).toBe(1000);
});

test("a program's colours are kept on each row, and its other escapes show as text", () => {
  const rows = drawColoured("\x1b[31ma\nb\x1b[0m\x1b[2J\n").flatMap((part) => part(80));
  expect(rows.map((row) => Bun.stripANSI(row))).toEqual(["a", "b\\x1b[2J"]);
  for (const row of rows) expect(row).toStartWith("\x1b[38;5;1m");
});
