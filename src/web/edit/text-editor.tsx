import { Compartment, EditorState, StateEffect } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { behaviourFor, onTyping } from "../cards/explorer/editor.tsx";
import type { EditorText } from "../cards/explorer/file-buffer.ts";
import { giveText } from "../cards/explorer/given-text.ts";
import { languageFor } from "../text/highlight.ts";

interface Props {
  path: string;
  /** Where the cursor starts. */
  line?: number;
  given: { text: string };
  readOnly: boolean;
  typed(text: EditorText): void;
}

export function TextEditor({ path, line = 1, given, readOnly, typed }: Props): VNode {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const lock = useMemo(() => new Compartment(), []);

  useLayoutEffect(() => {
    const extensions = [lock.of([]), lineNumbers(), behaviourFor(path, given.text), onTyping(typed)];
    const view = new EditorView({ parent: host.current as HTMLElement, doc: given.text, extensions });
    editor.current = view;
    const { doc } = view.state;
    const anchor = doc.line(Math.max(1, Math.min(line, doc.lines))).from;
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    view.focus();
    languageFor(path).then(
      (language) => language && view.dispatch({ effects: StateEffect.appendConfig.of(language) }),
      // If the language cannot be fetched from the listener, the text stays plain.
      () => {},
    );
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => editor.current?.dispatch(giveText(editor.current.state, given.text)), [given]);
  useLayoutEffect(
    () => editor.current?.dispatch({ effects: lock.reconfigure(EditorState.readOnly.of(readOnly)) }),
    [readOnly],
  );

  return <div ref={host} class="editor" />;
}
