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
