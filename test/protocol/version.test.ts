import { expect, test } from "bun:test";
import { isLowerStamp, stampLine } from "../../src/protocol/version.ts";
import { forAll } from "../support/random.ts";

test("revisions compare as numbers", () =>
  forAll((random) => {
    const [theirs, ours] = [random.below(random.pick([12, 120])), random.below(random.pick([12, 120]))];
    expect(isLowerStamp(stampLine(theirs), ours)).toBe(theirs < ours);
  }));

test.each([
  ["# ovvi-cli 1.9", true],
  ["# ovvi-cli 1.10", false],
  ["# ovvi-cli 0.99", true],
  ["# ovvi-cli 2.1", false],
  ["set -e", true],
])("against revision 10, %j is lower: %p", (line, lower) => {
  expect(isLowerStamp(line, 10)).toBe(lower);
});
