import { defaultKeymap } from "@codemirror/commands";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, RangeSetBuilder } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { styledRuns } from "../../../text/ansi.ts";
import { keepStoredPlace } from "../../reading/stored-place.ts";
import { useBrowserState } from "../../state/parts.ts";
import { terminalColours } from "../../terminal/theme.ts";
import { lineLandmarks } from "./line-landmarks.ts";
import { cssOf } from "./style-css.ts";

/** Shows a program's output with its ANSI colours. Only the lines near the viewport are in the DOM. */
export function ColouredOutput({ text, placeName }: { text: string; placeName: string }): VNode {
  const host = useRef<HTMLDivElement>(null);
  const dark = useBrowserState().dark.value;
  useLayoutEffect(() => {
    const view = new EditorView({
      parent: host.current as HTMLElement,
      state: colouredState(text, terminalColours(dark)),
    });
    const keeper = keepStoredPlace(placeName, { root: view.scrollDOM, landmarks: lineLandmarks(view) });
    return () => {
      keeper.stop();
      view.destroy();
    };
  }, [text, dark]);
  return <div ref={host} class="editor coloured-output" />;
}

function colouredState(output: string, palette: readonly string[]): EditorState {
  const ranges = new RangeSetBuilder<Decoration>();
  const marks = new Map<string, Decoration>();
  let doc = "";
  for (const { text, style } of styledRuns(output)) {
    const css = cssOf(style, palette);
    const mark = marks.get(css) ?? Decoration.mark({ attributes: { style: css } });
    marks.set(css, mark);
    if (css) ranges.add(doc.length, doc.length + text.length, mark);
    doc += text;
  }
  const extensions = [
    EditorState.lineSeparator.of("\n"),
    EditorState.readOnly.of(true),
    EditorView.contentAttributes.of({ "aria-label": "Output" }),
    EditorView.decorations.of(ranges.finish()),
    EditorView.lineWrapping,
    lineNumbers(),
    highlightSpecialChars(),
    search({ top: true }),
    keymap.of([...defaultKeymap, ...searchKeymap]),
  ];
  return EditorState.create({ doc, extensions });
}
