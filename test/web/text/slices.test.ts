import { expect, test } from "bun:test";
import { renderer } from "../../../src/web/text/html.ts";
import { slice } from "../../../src/web/text/slices.ts";

const SECTION = `## Title [ref]

Words *and* ~~more~~
over two lines.
- one
  - two

1. loose

2. list

> quote
lazy

Setext
---

| a | b |
|---|--:|
| 1 | 2 |

`;

test("the slices render as the whole text does", () => {
  const text = `${SECTION.repeat(3)}${"A paragraph.\n\n".repeat(900)}[ref]: https://example.org\n`;
  const { slices, ...defined } = slice(text);
  expect(slices.length).toBeGreaterThan(7);
  expect(slices.map(renderer(defined)).join("")).toBe(renderer(defined)(text));
});

test("an edit changes only its own section's slice", () => {
  const [before, after] = [SECTION.repeat(5), `# New\n\n${SECTION.repeat(5)}`].map((text) => slice(text).slices);
  expect(after).toEqual(["# New\n\n", ...before]);
});

test("HTML that spans headings stays in one slice", () => {
  const folded = "# A\n\n<details>\n\n## B\n\n</details>\n\n";
  expect(slice(`${folded}# C\n`).slices).toEqual([folded, "# C\n"]);
});

test("thousands of headings share their slices", () => {
  const text = "## Same\n\n".repeat(2000);
  const { slices } = slice(text);
  expect(slices.length).toBeLessThan(20);
  expect(slices.join("")).toBe(text);
});

test.each([
  ["bullets", () => "-"],
  ["its own numbers", (n: number) => `${n}.`],
  ["one number throughout", () => "1."],
])("a very long list with %s is cut only between items", (_, mark) => {
  const items = Array.from({ length: 400 }, (_, n) => `${mark(n + 1)} ${"word ".repeat(40)}\n     - inner\n`);
  const { slices } = slice(items.join(""));
  expect(slices.join("")).toBe(items.join(""));
  expect(slices.length).toBeGreaterThan(1);
  for (const one of slices) expect(one).toMatch(/^(-|\d+\.) word/);
});
