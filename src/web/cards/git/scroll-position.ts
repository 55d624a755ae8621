import type { FileDiff } from "../../diff/file.ts";
import { counterpart, type Line } from "../../diff/lines.ts";

/** What is at the top of the viewport: a line, or else a file's heading, and how far below the top it is. */
export interface ScrollPosition {
  file: FileDiff;
  line?: Line;
  offset: number;
}

/** One for each file, in their order. */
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

/** Undefined at the very top, where new files should come into view. The first `covered` pixels of lines are passed over. */
export function positionIn(scroller: Element, files: readonly FileDiff[], covered = 0): ScrollPosition | undefined {
  const sections = sectionsIn(scroller);
  const index = firstInView(sections, scroller);
  const [section, file] = [sections[index], files[index]];
  if (!section || !file || scroller.scrollTop === 0) return undefined;
  const rows = offsetOf(section, scroller) < 0 ? [...section.querySelectorAll<HTMLElement>("[data-line]")] : [];
  const row = rows[firstInView(rows, scroller, covered)];
  return { file, line: row && file.lines[Number(row.dataset.line)], offset: offsetOf(row ?? section, scroller) };
}

/** The same place among later files. If its file has gone, the start of the next one that is left. */
export function carried(
  position: ScrollPosition,
  earlier: readonly FileDiff[],
  files: readonly FileDiff[],
): ScrollPosition | undefined {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const file = byPath.get(
    earlier.slice(earlier.indexOf(position.file)).find(({ path }) => byPath.has(path))?.path ?? "",
  );
  if (file?.path !== position.file.path) return file && { file, offset: 0 };
  return { ...position, file, line: position.line && counterpart(position.line, position.file.lines, file.lines) };
}

export function rowIn(section: Element | undefined, line: Line | undefined): Element | null | undefined {
  // Side by side, a row goes by its left line.
  const rowOf = (line?: Line): Element | null | undefined => section?.querySelector(`[data-line="${line?.index}"]`);
  return rowOf(line) ?? rowOf(line?.partner);
}

export function scrollTo({ file, line, offset }: ScrollPosition, scroller: Element, files: readonly FileDiff[]): void {
  const section = sectionsIn(scroller)[files.indexOf(file)];
  const element = rowIn(section, line) ?? section;
  const drift = element ? offsetOf(element, scroller) - offset : 0;
  if (Math.abs(drift) >= 1) scroller.scrollTop += drift;
}
