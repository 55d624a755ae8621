import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { FileDiff } from "../../diff/file.ts";
import { highlightNamed } from "../../ui/named-highlight.ts";
import { type FindMatch, patternFor } from "./places.ts";
import { rowIn, sectionsIn } from "./scroll-position.ts";

/** Highlights the search words in the lines that are drawn, including lines that are drawn later. */
export function useMarks(
  scroller: RefObject<HTMLElement | null>,
  files: readonly FileDiff[],
  words: string,
  chosen: FindMatch | undefined,
): void {
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || words === "") return;
    const pattern = patternFor(words);
    let unmark = (): void => {};
    const mark = (): void => {
      unmark();
      const chosenCode = chosen && codeElement(chosen, sectionsIn(element)[files.indexOf(chosen.file)]);
      const marks = [...element.querySelectorAll(".hunks .code")].flatMap((code) =>
        [...(code.textContent ?? "").matchAll(pattern)].map(({ index, 0: { length } }) => ({
          range: rangeIn(code, index, index + length),
          highlight: highlightNamed(code === chosenCode && index === chosen?.column ? "chosen-match" : "match"),
        })),
      );
      for (const { range, highlight } of marks) highlight.add(range);
      unmark = () => {
        for (const { range, highlight } of marks) highlight.delete(range);
      };
    };
    mark();
    const changes = new MutationObserver(mark);
    changes.observe(element, { childList: true, characterData: true, subtree: true });
    return () => {
      changes.disconnect();
      unmark();
    };
  }, [files, words, chosen]);
}

function codeElement({ line }: FindMatch, section: Element | undefined): Element | undefined {
  return [...(rowIn(section, line)?.querySelectorAll(".code") ?? [])].at(line.kind === "removed" ? 0 : -1);
}

function rangeIn(code: Element, start: number, end: number): Range {
  const range = new Range();
  const walker = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
  for (let at = 0; at < end && walker.nextNode(); ) {
    const node = walker.currentNode as Text;
    if (at <= start) range.setStart(node, Math.min(start - at, node.length));
    range.setEnd(node, Math.min(end - at, node.length));
    at += node.length;
  }
  return range;
}
