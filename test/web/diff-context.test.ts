import { expect, test } from "bun:test";
import { createPatch } from "diff";
import { anchorAt, splitLines } from "../../src/comments/anchor.ts";
import { fillGaps, foldGaps, linesOnSide, oldVersion } from "../../src/web/diff/context.ts";
import { parseLines } from "../../src/web/diff/lines.ts";
import { locateComment } from "../../src/web/diff/review/places.ts";
import { movedPaths } from "../../src/web/diff/review/renames.ts";
import { forAll } from "../support/random.ts";

const diffOf = (old: string, text: string) => parseLines(createPatch("a", old, text, "", "", { context: 3 })) ?? [];

test("a diff and its new text give both versions whole, also after another save, and fold back into the diff", () =>
  forAll((random) => {
    const ending = random.pick(["\n", "\r\n"]);
    const rows = Array.from({ length: random.below(60) }, (_, n) => `line ${n}${ending}`);
    const edited = () =>
      rows.map((row) => [`new${ending}`, "", `more${ending}${row}`][random.below(40)] ?? row).join("");
    const [old, first, second] = [rows.join(""), edited(), edited()];
    const known = oldVersion(diffOf(old, first), splitLines(first));
    expect(known).toEqual(splitLines(old));
    const lines = diffOf(old, second);
    const whole = fillGaps(lines, known) ?? [];
    expect(linesOnSide(whole, "new")).toEqual(splitLines(second));
    expect(foldGaps(whole, () => false).slice(0, lines.length)).toEqual(lines);
  }, 100));

test("the text of another diff unfolds nothing", () => {
  const lines = diffOf("a\nb\n", "a\nc\n");
  expect(oldVersion(lines, splitLines("a\nd\n"))).toBeUndefined();
  expect(fillGaps(lines, splitLines("a\nd\n"))).toBeUndefined();
});

test("only an earlier comment goes to the old side when its text has been changed", () => {
  const versions = { old: splitLines("a\nb\n"), new: splitLines("a\nc\n") };
  const comment = { side: "new", anchor: anchorAt(versions.old, 2, 2) };
  expect(locateComment(comment, versions)).toBeUndefined();
  expect(locateComment(comment, versions, true)).toEqual({ side: "old", line: 2, endLine: 2 });
});

test("comments go with a file that is renamed, renamed again or named back, unless another has taken its name", () => {
  const renamed = [{ path: "b", from: "a" }];
  const moves = (files, earlier) => Object.fromEntries(movedPaths(files, earlier));
  expect(moves(renamed, [])).toEqual({ a: "b" });
  expect(moves([{ path: "c", from: "a" }], renamed)).toEqual({ a: "c", b: "c" });
  expect(moves([{ path: "a" }], renamed)).toEqual({ b: "a" });
  expect(moves([...renamed, { path: "a" }], [])).toEqual({});
  expect(moves([], renamed)).toEqual({});
  const added = (path, text) => ({ path, status: "added", lines: diffOf("", text) });
  expect(moves([added("c", "other\n"), added("b", "same\n")], [added("a", "same\n")])).toEqual({ a: "b" });
});
