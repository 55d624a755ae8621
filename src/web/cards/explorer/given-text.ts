import { isolateHistory } from "@codemirror/commands";
import {
  type EditorSelection,
  type EditorState,
  StateField,
  Transaction,
  type TransactionSpec,
} from "@codemirror/state";
import { changesBetween } from "./text-changes.ts";

type Cursor = Pick<EditorState, "doc" | "selection">;

/** Remembers the cursor in the last full text, so that the cursor survives a file being emptied and written again. */
export const heldCursor: StateField<Cursor> = StateField.define<Cursor>({
  create: ({ doc, selection }) => ({ doc, selection }),
  update(held, change) {
    const given = change.annotation(Transaction.remote);
    const holds = given ? change.newDoc.length < held.doc.length : !change.docChanged && !change.selection;
    return holds ? held : { doc: change.newDoc, selection: change.newSelection };
  },
});

/** Applies a text that the person did not type, as its own undo step, so that each undo gives a text that existed. */
export function giveText(state: EditorState, text: string): TransactionSpec {
  const before = state.doc.toString();
  if (before === text) return {};
  const changes = changesBetween(before, text);
  const held = state.field(heldCursor);
  const selection: EditorSelection = held.selection.map(
    held.doc === state.doc ? changes : changesBetween(held.doc.toString(), text),
    // If the cursor is at the start of a line, lines inserted at that point go before the cursor.
    held.doc.lineAt(held.selection.main.head).from === held.selection.main.head && held.doc.length > 0 ? 1 : -1,
  );
  return { changes, selection, annotations: [Transaction.remote.of(true), isolateHistory.of("full")] };
}
