import type { Landmarks } from "../../reading/keeper.ts";

/** A landmark made of some words that were in view. */
export interface WordsMark {
  words: string;
  /** The text that followed the words. With `index`, their position, it tells them from the same words elsewhere. */
  after?: string;
  index: number;
  tag?: string;
  /** How far below the top of the view the words began, in pixels. */
  gap: number;
  height: number;
}

/** Finds landmarks in a view whose whole text is in the DOM. Like `keepPlace`, it also runs inside a previewed page. */
export function elementLandmarks(): Landmarks<WordsMark> {
  const [count, length] = [3, 80];
  const elements = new WeakMap<WordsMark, Element>();
  const wordsOf = (element: Element): string => element.textContent.slice(0, length);
  const topOf = (view: Element): number => (view === document.scrollingElement ? 0 : view.getBoundingClientRect().top);

  function* textsBelow(parent: Element, top: number): Generator<Element> {
    for (const child of parent.children) {
      const { bottom, height } = child.getBoundingClientRect();
      if (height === 0 || bottom <= top + 1 || /fixed|sticky/.test(getComputedStyle(child).position)) continue;
      if ([...child.childNodes].some((node) => node instanceof Text && node.data.trim())) yield child;
      else yield* textsBelow(child, top);
    }
  }

  /** Returns the text after an element without its white space, which may differ between two renderings. */
  function wordsAfter(view: Element, element: Element): string {
    const texts = document.createTreeWalker(view, NodeFilter.SHOW_TEXT);
    texts.currentNode = element;
    let words = "";
    while (words.length < length && texts.nextNode())
      if (!element.contains(texts.currentNode)) words += (texts.currentNode as Text).data.replace(/\s/g, "");
    return words.slice(0, length);
  }

  /** Words that a text repeats, as a changelog does "Fixed", count only where the same words still follow them. */
  function search(view: Element, mark: WordsMark): Element | undefined {
    const { tag = "", words, after, index } = mark;
    const alike = [...view.getElementsByTagName(tag)];
    const sameWords = new Set<Element>();
    for (let step = 0; step <= Math.max(index, alike.length); step++) {
      for (const element of [alike[index + step], alike[index - step]]) {
        if (!element || wordsOf(element) !== words) continue;
        sameWords.add(element);
        if (wordsAfter(view, element) !== after) continue;
        // While the text is still loading, the same words at another index may be the wrong ones.
        if (alike.length > index) elements.set(mark, element);
        return element;
      }
    }
    return sameWords.size === 1 ? [...sameWords][0] : undefined;
  }

  return {
    inView(view) {
      const marks: WordsMark[] = [];
      for (const element of textsBelow(view, topOf(view))) {
        const { top, height } = element.getBoundingClientRect();
        const index = Array.prototype.indexOf.call(view.getElementsByTagName(element.localName), element);
        const [words, after] = [wordsOf(element), wordsAfter(view, element)];
        const mark = { tag: element.localName, words, after, index, gap: top - topOf(view), height };
        elements.set(mark, element);
        if (marks.push(mark) === count) break;
      }
      return marks;
    },
    drift(view, mark) {
      const known = elements.get(mark);
      const element = known?.isConnected ? known : search(view, mark);
      const box = element?.getBoundingClientRect();
      if (!box?.height) return undefined;
      // A paragraph that is partly above the view keeps the same fraction of its height above the view.
      return box.top - topOf(view) - mark.gap * (mark.gap < 0 ? box.height / mark.height : 1);
    },
  };
}
