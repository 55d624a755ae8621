import { expect, test } from "bun:test";
import { plainWords } from "../../src/markdown/plain.ts";

test.each([
  ["# Done\n\n**All** _12_ `tests` pass.\n\n---\nNext", "Done\nAll 12 tests pass.\nNext"],
  [
    "See [the log](https://a.example/log), or https://b.example.",
    "See the log (https://a.example/log), or https://b.example.",
  ],
  ["![A chart](c.png) and [docs][d]\n\n[d]: /docs", "A chart (c.png) and docs (/docs)"],
  ["- one\n  - two\n- [x] three\n\n7. seven\n9. nine", "• one\n• two\n☒ three\n7. seven\n9. nine"],
  ["```sh\nrm *a* # b\n```", "rm *a* # b"],
  ["| File | Lines |\n|---|---|\n| a.ts | 3 |", "File · Lines\na.ts · 3"],
  ["> It said no.", "“It said no.”"],
  ["It is ~~not~~ safe: a &amp; b, \\*c\\*, &#27;", "It is ~~not~~ safe: a & b, *c*, &#27;"],
  ["Edit __init__.py, 2 * 3 * 4, 3~5 s, $5 and List<T>", "Edit __init__.py, 2 * 3 * 4, 3~5 s, $5 and List<T>"],
])("%j is written as %j", (markdown, words) => {
  expect(plainWords(markdown)).toBe(words);
});
