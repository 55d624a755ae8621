import { expect, test } from "bun:test";
import { labelOf, newIid, parseLabel } from "../../src/cards/label.ts";

test.each(["", "/a b/#c?", "x".repeat(1024)])("a card is read back from its label (%#)", (arg) => {
  const card = { kind: "my-kind", iid: newIid(), arg };
  expect(parseLabel(labelOf(card))).toEqual(card);
});

test("the macOS app's older names mean the built-in kinds", () => {
  const kinds = ["file", "preview", "markdown", "files", "diff"].map((kind) => parseLabel(`ovvi:${kind}#abc123`)?.kind);
  expect(kinds).toEqual(["explorer", "explorer", "explorer", "explorer", "git"]);
});

test.each([
  "build",
  "ovvi:-a#abc123",
  "ovvi:A#abc123",
  "ovvi:a#abc12",
  "ovvi:a#abc1234",
  "ovvi:a#abc123 b\nc",
  `ovvi:${"a".repeat(65)}#abc123`,
  `ovvi:a#abc123 ${"x".repeat(1025)}`,
])("any other label is a terminal's (%#)", (label) => {
  expect(parseLabel(label)).toBeUndefined();
});
