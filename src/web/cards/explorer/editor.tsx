import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, StateEffect, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { languageFor } from "../../text/highlight.ts";
import type { FileBuffer } from "./file-buffer.ts";

const PROSE = /\.(md|markdown|txt)$/i;

export function Editor({ buffer, readOnly }: { buffer: FileBuffer; readOnly: boolean }): VNode {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const lock = useMemo(() => new Compartment(), []);
  const given = buffer.given.value;

  useLayoutEffect(() => {
    const { path } = buffer.file;
    const extensions = [lock.of([]), behaviourFor(path, given.text), reportingTo(buffer)];
    const view = new EditorView({ parent: host.current as HTMLElement, doc: given.text, extensions });
    editor.current = view;
    languageFor(path).then(
      (language) => language && view.dispatch({ effects: StateEffect.appendConfig.of(language) }),
      // With the listener gone, the text stays plain.
      () => {},
    );
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => editor.current && replaceText(editor.current, given.text), [given]);
  useLayoutEffect(
    () => editor.current?.dispatch({ effects: lock.reconfigure(EditorState.readOnly.of(readOnly)) }),
    [readOnly],
  );

  return <div ref={host} class="editor" />;
}

function behaviourFor(path: string, text: string): Extension {
  return [
    // A stray carriage return is then a character like any other, and a save keeps it.
    EditorState.lineSeparator.of("\n"),
    EditorView.clipboardInputFilter.of((pasted) => pasted.replaceAll("\r\n", "\n")),
    EditorView.contentAttributes.of({ "aria-label": path }),
    PROSE.test(path) ? EditorView.lineWrapping : [],
    indentUnit.of(/^(\t| {4}| {2})(?=\S)/m.exec(text)?.[1] ?? "  "),
    lineNumbers(),
    highlightActiveLineGutter(),
    highlightSpecialChars(),
    syntaxHighlighting(classHighlighter),
    bracketMatching(),
    history(),
    search({ top: true }),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
  ];
}

function reportingTo(buffer: FileBuffer): Extension {
  return EditorView.updateListener.of(({ transactions, state }) => {
    if (transactions.some((one) => one.docChanged && !one.annotation(Transaction.remote))) buffer.edit(state.doc);
  });
}

/** Changes only the stretch that differs, so that the cursor and the view stay with the text around it. */
function replaceText(view: EditorView, text: string): void {
  const before = view.state.doc.toString();
  if (before === text) return;
  const shorter = Math.min(before.length, text.length);
  let [from, tail] = [0, 0];
  while (from < shorter && before[from] === text[from]) from++;
  while (tail < shorter - from && before.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const changes = view.state.changes({ from, to: before.length - tail, insert: text.slice(from, text.length - tail) });
  const top = view.lineBlockAtHeight(view.scrollDOM.getBoundingClientRect().top - view.documentTop);
  const effects: StateEffect<unknown>[] = [];
  if (top.from > from && top.from < before.length - tail) {
    // The view is inside that stretch, and would be taken to its start.
    const after = changes.apply(view.state.doc);
    const line = after.line(Math.min(view.state.doc.lineAt(top.from).number, after.lines));
    const yMargin = view.documentTop + top.top - view.scrollDOM.getBoundingClientRect().top;
    effects.push(EditorView.scrollIntoView(line.from, { y: "start", yMargin }));
  }
  view.dispatch({ changes, effects, annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)] });
}
