import type { FileDiff } from "../../diff/file.ts";
import type { Line } from "../../diff/lines.ts";
import type { LineOrHeading } from "./places.ts";

/** The line or heading at the top of the viewport, and its offset from that top in pixels. */
export interface ScrollPosition extends LineOrHeading {
  offset: number;
}

/** Returns each file's section, in the order of the files. */
export function sectionsIn(scroller: Element): Element[] {
  return [...scroller.querySelectorAll(":scope > section")];
}

const offsetOf = (element: Element, scroller: Element): number =>
  element.getBoundingClientRect().top - scroller.getBoundingClientRect().top;

/** The index of the first element that is not wholly above the point `below` pixels under the viewport's top. */
export function firstInView(elements: readonly Element[], scroller: Element, below = 0): number {
  const top = scroller.getBoundingClientRect().top + below + 1;
  let [low, high] = [0, elements.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((elements[middle]?.getBoundingClientRect().bottom ?? 0) > top) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Skips lines in the top `covered` pixels. Returns undefined at the very top, so that new files come into view. */
export function positionIn(scroller: Element, files: readonly FileDiff[], covered = 0): ScrollPosition | undefined {
  const sections = sectionsIn(scroller);
  const index = firstInView(sections, scroller);
  const [section, file] = [sections[index], files[index]];
  if (!section || !file || scroller.scrollTop === 0) return undefined;
  const rows = offsetOf(section, scroller) < 0 ? [...section.querySelectorAll<HTMLElement>("[data-line]")] : [];
  const row = rows[firstInView(rows, scroller, covered)];
  return { file, line: row && file.lines[Number(row.dataset.line)], offset: offsetOf(row ?? section, scroller) };
}

export function rowIn(section: Element | undefined, line: Line | undefined): Element | null | undefined {
  if (line?.foldable) return section?.querySelector(`[data-new="${line.after}"]`);
  // In the side-by-side layout, a row has the index of its left line.
  const rowOf = (line?: Line): Element | null | undefined => section?.querySelector(`[data-line="${line?.index}"]`);
  return rowOf(line) ?? rowOf(line?.partner);
}

/** Returns how far too low the position is, or undefined until its line is drawn. A folded file uses its heading. */
export function driftOf(position: ScrollPosition, scroller: Element, files: readonly FileDiff[]): number | undefined {
  const { file, line, offset } = position;
  const section = sectionsIn(scroller)[files.indexOf(file)];
  const element = line && section?.querySelector(".hunks") ? rowIn(section, line) : section;
  return element ? offsetOf(element, scroller) - offset : undefined;
}
