import { expect, test } from "bun:test";
import { withCtrl } from "../../../src/web/terminal/with-ctrl.ts";

test.each([
  [{ text: "c" }, { text: "\x03" }],
  [{ text: "C" }, { text: "\x03" }],
  [{ text: "[" }, { text: "\x1b" }],
  [{ text: " " }, { text: "\0" }],
  [{ text: "é" }, { text: "é" }],
  [{ text: "a word" }, { text: "a word" }],
  [{ keys: ["left"] }, { text: "\x1b[1;5D" }],
  [{ paste: "c" }, undefined],
])("%j with Ctrl is %j", (input, sent) => {
  expect(withCtrl(input)).toEqual(sent);
});
