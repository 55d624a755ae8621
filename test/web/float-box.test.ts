import { expect, test } from "bun:test";
import { firstBox } from "../../src/web/shell/float-box.ts";

const LAPTOP = { width: 1280, height: 800 };
const row = (y: number, height = 90) => ({ x: 290, y, width: 960, height });

test("a float opens at its usual place if that covers nothing that waits", () => {
  expect(firstBox(0, LAPTOP, [row(600)])).toEqual({ x: 608, y: 84, width: 640, height: 400 });
});

test("a float opens below the rows that wait, and shrinks to fit there", () => {
  expect(firstBox(0, LAPTOP, [row(80), row(176)])).toEqual({ x: 632, y: 274, width: 640, height: 400 });
  expect(firstBox(0, LAPTOP, [row(80, 500)])).toEqual({ x: 632, y: 588, width: 640, height: 204 });
});

test("a float opens above what an agent asks at the foot of its screen", () => {
  expect(firstBox(0, LAPTOP, [row(400, 390)])).toEqual({ x: 632, y: 84, width: 640, height: 308 });
});

test("two floats get different places, and a full screen has none", () => {
  expect(firstBox(1, LAPTOP, [row(80)])).not.toEqual(firstBox(0, LAPTOP, [row(80)]));
  expect(firstBox(0, LAPTOP, [row(80, 700)])).toBeUndefined();
});
