import { expect, test } from "bun:test";
import { slice } from "../../../src/web/text/slices.ts";
import { SourceWords } from "../../../src/web/text/source-words.ts";

/** Each word `atN` is written on line N. */
const LINES = [
  "# @",
  "",
  "- [@](#at4) and **@",
  "  @**",
  "\t- @\t@",
  "",
  "> @",
  "> 1. @",
  ">    ```at10",
  ">    @",
  ">    ```",
  "",
  "| @ | b |",
  "|-|-|",
  "| x \\| y | `@` |",
  "| @ | &amp; |",
  "",
  "[same]: /one",
  "[same]: /two",
  "",
  '<p title="at22">@',
  "@</p>",
  "",
];

test.each(["\n", "\r\n"])("each word that is shown has its own line, in every slice (%j)", (ending) => {
  const lines = [...LINES, ...LINES, ...LINES].map((line, at) => line.replaceAll("@", `at${at + 1}`));
  const text = lines.join(ending);
  const [source, { slices, links }] = [new SourceWords(text), slice(text)];
  expect(slices.length).toBe(3);
  const words = source.stretches(slices).flatMap((stretch, at) => source.words(slices[at], stretch, links));
  const marked = words.filter(({ word }) => word.startsWith("at"));
  expect(marked.length).toBe(3 * LINES.join("").match(/@/g).length);
  expect(marked.map(({ line }) => `at${line}`)).toEqual(marked.map(({ word }) => word));
});

test("a tag that is shown as text has words on its own line, and a tag that is drawn has none", () => {
  const text = "in\n<i> and\n</i> <b>x</b> a/**/b\n\n<p\n  align=center>y\n<T></p>";
  const words = new SourceWords(text).words(text, { from: 0, to: text.length });
  const lines = Map.groupBy(words, ({ line }) => line);
  expect([...lines].map(([line, found]) => `${line} ${found.map(({ word }) => word).join("")}`)).toEqual([
    "1 in",
    "2 <i>and",
    "3 </i>xa/**/b",
    "6 y",
    "7 <T>",
  ]);
});
