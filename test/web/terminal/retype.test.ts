import { expect, test } from "bun:test";
import { retype } from "../../../src/web/terminal/retype.ts";

const [BACKSPACE, ENTER] = ["\x7f", "\r"];

test.each([
  ["a letter", "fi", "fix", ["x"]],
  ["no change", "fix", "fix", []],
  ["a correction", "fix teh", "fix the ", [BACKSPACE, BACKSPACE, "he "]],
  ["a correction of the same length", "teh", "the", [BACKSPACE, BACKSPACE, "he"]],
  ["a correction of an earlier word", "i am", "I am", [...BACKSPACE.repeat(4), "I am"]],
  ["the full stop for two spaces", "done ", "done. ", [BACKSPACE, ". "]],
  ["a word erased at once", "git push", "git ", [...BACKSPACE.repeat(4)]],
  ["an emoji replaced by one that shares its first half", "a😀", "a😁", [BACKSPACE, "😁"]],
  ["a joined emoji erased", "a👨‍👩‍👧", "a", [BACKSPACE]],
  ["a skin tone added", "👍", "👍🏽", ["🏽"]],
  ["an accent taken off", "cafe\u0301", "cafe", [BACKSPACE, "e"]],
  ["a Korean syllable that gives up its last letter", "한", "하나", [BACKSPACE, "하나"]],
  ["a line break", "ls", "ls\n", [ENTER]],
  ["a correction with a line break", "sl", "ls\n", [BACKSPACE, BACKSPACE, "ls", ENTER]],
])("%s is typed as the keys that make it", (_, before, after, keys) => {
  expect(retype(before, after)).toEqual(keys.map((text) => ({ text })));
});

test("several lines that come at once are a paste", () => {
  expect(retype("a ", "a one\ntwo\n")).toEqual([{ paste: "one\ntwo\n" }]);
});
