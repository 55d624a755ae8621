import { expect, test } from "bun:test";
import { wholeLines } from "../../../src/web/diff/whole-lines.ts";
import { hasHidden, nameHidden, splitAtHidden } from "../../../src/web/text/hidden.ts";

test("controls, bidirectional marks, blanks and tags are named, and other text is left alone", () => {
  for (const code of [
    "001B",
    "000D",
    "0085",
    "00A0",
    "00AD",
    "200B",
    "202E",
    "2066",
    "2028",
    "3164",
    "FE0F",
    "E0041",
  ]) {
    const text = `a${String.fromCodePoint(Number.parseInt(code, 16))}b`;
    expect([hasHidden(text), nameHidden(text), splitAtHidden(text)]).toEqual([
      true,
      `a⟨U+${code}⟩b`,
      ["a", `⟨U+${code}⟩`, "b"],
    ]);
  }
  expect(hasHidden("echo 'é 日本 שלום 🙂'\n\tls")).toBe(false);
});

test("hunks are drawn as a diff only if that leaves nothing out", () => {
  const texts = (hunks) => wholeLines(hunks)?.map(({ text }) => text);
  expect(texts("@@ -1 +1 @@\n-a\r\n+b\u202e\rc\r\n")).toEqual(["a", "b⟨U+202E⟩⟨U+000D⟩c"]);
  expect(texts(`@@ -1 +1 @@\n-a\n+${"b".repeat(10_001)}\n`)).toBeUndefined();
  expect(texts("@@ -1 +1 @@\n-a\n+b\n+c\n")).toBeUndefined();
  expect(texts("no hunk")).toBeUndefined();
});
