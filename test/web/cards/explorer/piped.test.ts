import { expect, test } from "bun:test";
import { isColouredOutput, styledRuns } from "../../../../src/text/ansi.ts";
import { isFileLine } from "../../../../src/text/file-line.ts";
import { patchSections } from "../../../../src/web/cards/explorer/patch-sections.ts";

test("colours become styles, and any other escape stays text", () => {
  const runs = [...styledRuns("\x1b[1;31ma\x1b[22;48;5;200mb\x1b[0;38;2;1;2;3mc\x1b[m\x1b[K\x1b[2Jd\x1b[8;92me")];
  expect(runs).toEqual([
    { text: "a", style: { bold: true, colour: 1 } },
    { text: "b", style: { bold: false, dim: false, colour: 1, background: 200 } },
    { text: "c", style: { colour: [1, 2, 3] } },
    { text: "\x1b[2Jd", style: {} },
    { text: "e", style: { colour: 10 } },
  ]);
  expect(["/a/stdin.txt", "/a/b.sh"].map((path) => isColouredOutput(path, "\x1b[31m"))).toEqual([true, false]);
});

test("a patch keeps every line, and a hunk that does not add up stays text", () => {
  const [head, hunks, rest] = [
    "Subject: x\n--- a/a.ts\n+++ /dev/null",
    "@@ -1,2 +0,0 @@\n--- a\n-b",
    "-- \n@@ -1,5 +1 @@\n-c",
  ];
  expect(patchSections(`${head}\n${hunks}\n${rest}\n`)).toEqual([
    { before: head, path: "a/a.ts", hunks },
    { before: rest, path: "", hunks: "" },
  ]);
});

test("a file's line is told from a host's port and a time", () => {
  for (const text of ["a.py:1", "src/a.b.ts:12:3", "/a/é.rs#L4", "../a.c:1-9"]) expect(isFileLine(text)).toBe(true);
  for (const text of ["127.0.0.1:3000", "example.com:80", "12:30", "a.py", "http://a.b:80"])
    expect(isFileLine(text)).toBe(false);
});
