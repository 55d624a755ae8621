import { expect, test } from "bun:test";
import { isShortcut, sendsText } from "../../../src/web/ui/keys.ts";

test.each([
  ["US", { key: "s", code: "KeyS" }, true],
  ["Caps Lock", { key: "S", code: "KeyS" }, true],
  ["Russian", { key: "ы", code: "KeyS" }, true],
  ["Dvorak's S", { key: "s", code: "Semicolon" }, true],
  ["Dvorak's O", { key: "o", code: "KeyS" }, false],
  ["Polish AltGr", { key: "ś", code: "KeyS", altKey: true }, false],
])("Ctrl+S on %s", (_, key, saves) => {
  expect(isShortcut({ ctrlKey: true, ...key }, "s")).toBe(saves);
});

test("Enter sends, but on a phone only with Ctrl", () => {
  const enter = { key: "Enter" };
  expect([sendsText(enter, false), sendsText({ ...enter, shiftKey: true }, false)]).toEqual([true, false]);
  expect(sendsText(enter, true)).toBeFalsy();
  expect(sendsText({ ...enter, ctrlKey: true }, true)).toBe(true);
});
