import { expect, test } from "bun:test";
import { anchorAt, locate, splitLines } from "../../src/comments/anchor.ts";
import { forAll } from "../support/random.ts";

const linesFrom = (lines: string[]) => splitLines(`${lines.join("\n")}\n`);

test("an anchor follows its lines through random edits elsewhere, and is outdated once they are deleted", () =>
  forAll((random) => {
    let made = 0;
    const fresh = () => (random.below(3) === 0 ? random.pick(["", "}", "return;"]) : `line ${made++}`);
    const own = [`own ${made++}`, ...random.list(3, fresh)];
    const [above, below] = [random.list(30, fresh), random.list(30, fresh)];
    const anchor = anchorAt(linesFrom([...above, ...own, ...below]), above.length + 1, above.length + own.length);
    for (let edit = 0; edit < 10; edit++) {
      const part = random.pick([above, below]);
      part.splice(random.below(part.length + 1), random.below(4), ...random.list(4, fresh));
      const indent = random.pick(["", "  ", "\t"]);
      const edited = linesFrom([...above, ...own.map((line) => indent + line), ...below]);
      expect(locate(anchor, edited)).toEqual({ line: above.length + 1, endLine: above.length + own.length });
    }
    expect(locate(anchor, linesFrom([...above, ...below]))).toBeUndefined();
  }));

test("a common line is told from its like by its neighbours", () =>
  forAll((random) => {
    const blocks = Array.from({ length: 8 }, (_, n) => [`function f${n}() {`, `  work(${n});`, "  return;", "}", ""]);
    const chosen = random.below(8);
    const anchor = anchorAt(linesFrom(blocks.flat()), chosen * 5 + 3, chosen * 5 + 3);
    const [block] = blocks.splice(chosen, 1);
    const place = random.below(8);
    const added = random.list(9, () => "// more");
    const moved = [...added, ...blocks.toSpliced(place, 0, block).flat()];
    expect(locate(anchor, linesFrom(moved))?.line).toBe(added.length + place * 5 + 3);
    expect(locate(anchor, linesFrom(blocks.flat()))).toBeUndefined();
  }));

test("an anchor is found in a diff's lines, which have gaps", () => {
  const whole = linesFrom(["a", "}", "b", "c", "d", "}", "e", "f"]);
  const hunk = new Map([...whole].slice(5, 7));
  expect(locate(anchorAt(whole, 6, 6), hunk)).toEqual({ line: 6, endLine: 6 });
  expect(locate(anchorAt(whole, 2, 2), hunk)).toBeUndefined();
  expect(locate(anchorAt(hunk, 6, 6), whole)).toEqual({ line: 6, endLine: 6 });
});

test("a selection stays while the rest of its paragraph is rewritten", () => {
  const anchor = anchorAt(linesFrom(["# Plan", "", "We retry. Then we give up."]), 3, 3, "give up");
  expect(locate(anchor, linesFrom(["# Plan", "", "We wait and retry. Then we give up."]))?.line).toBe(3);
  expect(locate(anchor, linesFrom(["# Plan", "", "We retry for ever."]))).toBeUndefined();
});
