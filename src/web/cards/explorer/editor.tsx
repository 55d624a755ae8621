import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, StateEffect, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { keepStoredPlace } from "../../reading/stored-place.ts";
import type { PlacedComment } from "../../review/placed.tsx";
import type { Review } from "../../review/state.ts";
import { languageFor } from "../../text/highlight.ts";
import { dragsFiles } from "../../upload/sources.ts";
import type { MarkedLine } from "./bookmark.ts";
import type { EditorText, FileBuffer } from "./file-buffer.ts";
import { giveText, heldCursor } from "./given-text.ts";
import { useLineComments } from "./line-comments.tsx";
import { lineLandmarks } from "./line-landmarks.ts";
import { markedLines, markLines } from "./marked-line.ts";
import { isNewCause } from "./reveal.ts";
import "./editor.css";

const PROSE = /\.(md|markdown|txt)$/i;
/** Code wraps too on a small screen, and where a finger would have to scroll sideways. */
const WRAPS = "(max-width: 700px), (pointer: coarse)";

interface Props {
  buffer: FileBuffer;
  readOnly: boolean;
  placeName: string;
  review: Review;
  placed: readonly PlacedComment[];
  marked?: MarkedLine;
}

export function Editor({ buffer, readOnly, placeName, review, placed, marked }: Props): VNode {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const lock = useMemo(() => new Compartment(), []);
  const given = buffer.given.value;

  useLayoutEffect(() => {
    const { path } = buffer.file;
    const extensions = [lock.of([]), comments.extension, behaviourFor(path, given.text), onTyping(typed)];
    const view = new EditorView({ parent: host.current as HTMLElement, doc: given.text, extensions });
    editor.current = view;
    const keeper = keepStoredPlace(placeName, { root: view.scrollDOM, landmarks: lineLandmarks(view) });
    function typed(text: EditorText): void {
      buffer.edit(text);
      keeper.hold();
    }
    languageFor(path).then(
      (language) => language && view.dispatch({ effects: StateEffect.appendConfig.of(language) }),
      // If the language cannot be fetched from the listener, the text stays plain.
      () => {},
    );
    return () => {
      keeper.stop();
      view.destroy();
    };
  }, []);

  useLayoutEffect(() => editor.current?.dispatch(giveText(editor.current.state, given.text)), [given]);
  useLayoutEffect(
    () => editor.current?.dispatch({ effects: lock.reconfigure(EditorState.readOnly.of(readOnly)) }),
    [readOnly],
  );

  useLayoutEffect(() => {
    const isNew = marked !== undefined && isNewCause(`${placeName} line`, marked.cause);
    // An agent must not move the cursor from under the person's typing.
    if (editor.current) markLines(editor.current, marked, isNew && !(editor.current.hasFocus && buffer.dirty.peek()));
  }, [marked?.cause]);

  // This hook must follow the effects above, which create the editor and give it the text that the comments are on.
  const comments = useLineComments(editor, review, buffer.file.path, placed);

  return (
    <>
      <div ref={host} class="editor" />
      {comments.threads}
    </>
  );
}

export function behaviourFor(path: string, text: string): Extension {
  return [
    // A stray carriage return is then a character like any other, and a save keeps it.
    EditorState.lineSeparator.of("\n"),
    EditorView.clipboardInputFilter.of((pasted) => pasted.replaceAll("\r\n", "\n")),
    // CodeMirror would write a dropped file into the text, and replace the selection with nothing for a pasted picture.
    EditorView.domEventHandlers({
      drop: dragsFiles,
      paste: ({ clipboardData: data }) =>
        data !== null && !data.getData("text/plain") && !data.getData("text/uri-list"),
    }),
    EditorView.contentAttributes.of({ "aria-label": path, tabindex: "0" }),
    PROSE.test(path) || matchMedia(WRAPS).matches ? EditorView.lineWrapping : [],
    indentUnit.of(/^(\t| {4}| {2})(?=\S)/m.exec(text)?.[1] ?? "  "),
    highlightActiveLineGutter(),
    highlightSpecialChars(),
    syntaxHighlighting(classHighlighter),
    bracketMatching(),
    history(),
    heldCursor,
    markedLines,
    search({ top: true }),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
  ];
}

export function onTyping(typed: (text: EditorText) => void): Extension {
  return EditorView.updateListener.of(({ transactions, state }) => {
    if (transactions.some((one) => one.docChanged && !one.annotation(Transaction.remote))) typed(state.doc);
  });
}
