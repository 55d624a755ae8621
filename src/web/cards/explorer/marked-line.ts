import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { FileLine } from "../../../text/file-line.ts";

const MOST_MARKED = 2000;
const MARK = Decoration.line({ class: "marked-line" });
const setMarkedLines = StateEffect.define<DecorationSet>();

/** The lines that a link or `ovvi open app.py:120` named. The marks move with their text. */
export const markedLines: StateField<DecorationSet> = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) =>
    effects.find((effect) => effect.is(setMarkedLines))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Marks the lines, taking a line past the end as the last one. With `reveal`, the view and the cursor go there too. */
export function markLines(view: EditorView, at: FileLine | undefined, reveal: boolean): void {
  const { doc } = view.state;
  const first = doc.line(Math.min(at?.line ?? 1, doc.lines));
  const last = Math.min(Math.max(at?.endLine ?? 0, first.number), doc.lines, first.number + MOST_MARKED);
  const marks = Array.from({ length: at ? last - first.number + 1 : 0 }, (_, n) =>
    MARK.range(doc.line(first.number + n).from),
  );
  view.dispatch({ effects: setMarkedLines.of(Decoration.set(marks)) });
  if (!at || !reveal) return;
  const anchor = Math.min(first.from + (at.column ?? 1) - 1, first.to);
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
}
