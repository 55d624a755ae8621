import type { EditorView } from "@codemirror/view";
import type { Landmarks } from "../../reading/keeper.ts";
import type { WordsMark } from "./element-landmarks.ts";

/** A landmark is several lines long, because single lines often look alike. */
const LENGTH = 120;
const SEARCHED = 1_000_000;
const GAPS_PX = [1, 150, 300];

/** Finds landmarks in the editor, which has only the lines near the viewport in the DOM. */
export function lineLandmarks(editor: EditorView): Landmarks<WordsMark> {
  const above = (view: Element): number => view.getBoundingClientRect().top - editor.documentTop;

  function nearest({ words, index }: WordsMark): number | undefined {
    const { doc } = editor.state;
    if (doc.sliceString(index, index + words.length) === words) return index;
    const start = Math.max(0, index - SEARCHED);
    const text = doc.sliceString(start, index + SEARCHED);
    const found = [text.indexOf(words, index - start), text.lastIndexOf(words, index - start)].filter((at) => at >= 0);
    return found.map((at) => start + at).sort((a, b) => Math.abs(a - index) - Math.abs(b - index))[0];
  }

  return {
    inView: (view) =>
      GAPS_PX.map((gap) => {
        const { from, top, height } = editor.lineBlockAtHeight(above(view) + gap);
        return { words: editor.state.sliceDoc(from, from + LENGTH), index: from, gap: top - above(view), height };
      }).filter(({ words }) => words !== ""),
    drift(view, mark) {
      const at = nearest(mark);
      if (at === undefined) return undefined;
      // This call makes the editor measure its lines. `lineBlockAt` alone would return estimated heights.
      editor.lineBlockAtHeight(0);
      const { top, height } = editor.lineBlockAt(at);
      return top - above(view) - mark.gap * (mark.gap < 0 ? height / mark.height : 1);
    },
  };
}
