import { expect, test } from "bun:test";
import { selectedText } from "../../../src/web/terminal/selected-text.ts";

test.each([
  ["one  \ntwo ", "one\ntwo"],
  ["one\n", "one\n"],
  ["one\n\n\ntwo\n  \n\n", "one\n\n\ntwo\n"],
  ["one \r\n\r\n\r\n", "one\r\n"],
])("the selection %j is copied without the screen's padding, as %j", (selection, copy) => {
  expect(selectedText({ getSelection: () => selection })).toBe(copy);
});
