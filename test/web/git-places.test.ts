import { expect, test } from "bun:test";
import { isGenerated } from "../../src/web/cards/git/generated.ts";
import { fileFrom, hunkFrom, MAX_MATCHES, matchesIn } from "../../src/web/cards/git/places.ts";
import { parseFile } from "../../src/web/diff/file.ts";

const HUNKS = "@@ -5,2 +5,2 @@\n a.b\n--- A.B a.b\n+++ axb\n@@ -20 +20 @@\n-old\n+new\n";
const fileOf = (path, hunks = HUNKS) =>
  parseFile(`diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n${hunks}`, true);
const files = ["a", "b", "c"].map((path) => fileOf(path));
const named = (place) => place && `${place.file.path}${place.line ? `:${place.line.index}` : ""}`;

test("a file's counts are those of its lines, even lines that look like a header", () => {
  expect(files[0]).toMatchObject({ added: 2, removed: 2 });
  expect(files[0].lines.map(({ kind }) => kind).join(" ")).toBe("gap same removed added gap removed added");
});

test("words are found as written, in either case, and not in the note on a gap", () => {
  const found = matchesIn([files[0]], "a.b").map((match) => `${named(match)}+${match.column}`);
  expect(found).toEqual(["a:1+0", "a:2+3", "a:2+7"]);
  for (const words of ["", "unchanged", "(\\[-"]) expect(matchesIn(files, words)).toEqual([]);
  const many = fileOf("many", `@@ -0,0 +1,11 @@\n${`+${"x".repeat(1000)}\n`.repeat(11)}`);
  expect(matchesIn([many], "x")).toHaveLength(MAX_MATCHES);
});

test("steps by hunk pass over a folded file, and stop at either end", () => {
  function walk(from, step) {
    const next = hunkFrom(from, step, files, ({ path }) => path !== "b");
    return next ? [named(next), ...walk(next, step)] : [];
  }
  expect(walk({ file: files[0] }, 1)).toEqual(["a:4", "c", "c:4"]);
  expect(walk({ file: files[2], line: files[2].lines[6] }, -1)).toEqual(["c:4", "c", "a:4", "a"]);
});

test("a step back by file goes first to the heading of the file being read", () => {
  expect(named(fileFrom({ file: files[1], line: files[1].lines[2] }, -1, files))).toBe("b");
  expect(named(fileFrom({ file: files[1] }, -1, files))).toBe("a");
  expect(fileFrom({ file: files[2] }, 1, files)).toBeUndefined();
});

test("lock and generated files are known by name", () => {
  const generated = ["bun.lock", "web/package-lock.json", "pnpm-lock.yaml", "go.sum", "a.min.js", "x_pb2.py"];
  const written = ["src/lock.ts", "clock.json", "cargo.sum", "admin.js", "package.json"];
  expect([...generated, ...written].filter(isGenerated)).toEqual(generated);
});
