import { expect, test } from "bun:test";
import { history, undo } from "@codemirror/commands";
import { EditorState, Text } from "@codemirror/state";
import { giveText, heldCursor } from "../../../../src/web/cards/explorer/given-text.ts";
import { changesBetween } from "../../../../src/web/cards/explorer/text-changes.ts";

/** `|` marks the cursor. */
function editor(marked) {
  const extensions = [EditorState.lineSeparator.of("\n"), history(), heldCursor];
  let state = EditorState.create({
    doc: marked.replace("|", ""),
    selection: { anchor: marked.indexOf("|") },
    extensions,
  });
  function dispatch(change) {
    state = change.state;
  }
  return {
    give: (text) => dispatch(state.update(giveText(state, text))),
    type: (text) => dispatch(state.update(state.replaceSelection(text), { userEvent: "input.type" })),
    undo: () => undo({ state, dispatch }),
    text: () => state.doc.toString(),
    marked: () => `${state.sliceDoc(0, state.selection.main.head)}|${state.sliceDoc(state.selection.main.head)}`,
  };
}

test.each([
  ["a\nb|b\nc\n", "top\na\nb|b\nc\nend\n"],
  ["a\n|b\nc\n", "a\nnew\n|b\nc\nend\n"],
  ["a\nb|\nc\n", "top\na\nb|\nnew\nc\n"],
  ["a\nlet x = fo|o(1)\nc\n", "a\n// why\nconst x = fo|o(2)\nc\n"],
  ["one\ntwo\nth|ree\nfour\n", "th|ree\n"],
])("the cursor stays with its text: %j", (before, after) => {
  const one = editor(before);
  one.give(after.replace("|", ""));
  expect(one.marked()).toBe(after);
});

test("the cursor comes back when a file is emptied and filled again", () => {
  const one = editor("a\nb\nc|c\nd\n");
  for (const text of ["", "top\na\n", "top\na\nb\ncc\nd\n"]) one.give(text);
  expect(one.marked()).toBe("top\na\nb\nc|c\nd\n");
});

test("undo goes back through the texts that there were, over a revert and an outside change", () => {
  const one = editor("one\n|two\n");
  one.type("mine ");
  one.give("one\ntwo\n");
  one.give("zero\none\ntwo\nthree\n");
  const texts = [];
  while (one.undo()) texts.push(one.text());
  expect(texts).toEqual(["one\ntwo\n", "one\nmine two\n", "one\ntwo\n"]);
});

test("the changes always give the new text, however little it has in common", () => {
  const texts = ["", "\n", "a", "a\r\nb\r", "😀 x\n😁", "😁 y\n\n😀\n", "p q ".repeat(300), "q r s\n".repeat(1100)];
  for (const before of texts) {
    for (const after of texts) {
      expect(
        changesBetween(before, after)
          .apply(Text.of(before.split("\n")))
          .toString(),
      ).toBe(after);
    }
  }
});
