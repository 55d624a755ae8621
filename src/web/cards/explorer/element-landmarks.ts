import type { Landmark, Landmarks } from "./reading-place.ts";

/** For a view whose whole text is in the page. Its source also runs inside a previewed page, as that of `keepPlace` does. */
export function elementLandmarks(): Landmarks {
  const [count, length] = [3, 80];
  const elements = new WeakMap<Landmark, Element>();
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

  function nearest(view: Element, { tag = "", words, index }: Landmark): Element | undefined {
    const alike = [...view.getElementsByTagName(tag)];
    for (let step = 0; step <= Math.max(index, alike.length); step++) {
      const found = [alike[index + step], alike[index - step]].find((one) => one && wordsOf(one) === words);
      if (found) return found;
    }
    return undefined;
  }

  return {
    inView(view) {
      const marks: Landmark[] = [];
      for (const element of textsBelow(view, topOf(view))) {
        const { top, height } = element.getBoundingClientRect();
        const index = Array.prototype.indexOf.call(view.getElementsByTagName(element.localName), element);
        const mark = { tag: element.localName, words: wordsOf(element), index, gap: top - topOf(view), height };
        elements.set(mark, element);
        if (marks.push(mark) === count) break;
      }
      return marks;
    },
    find(view, mark) {
      const known = elements.get(mark);
      const element = known?.isConnected ? known : nearest(view, mark);
      const box = element?.getBoundingClientRect();
      if (!element || !box?.height) return undefined;
      // While the text is still coming, the same words at another index may be the wrong ones.
      if (view.getElementsByTagName(element.localName).length > mark.index) elements.set(mark, element);
      return { gap: box.top - topOf(view), height: box.height };
    },
  };
}
