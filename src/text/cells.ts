/** The characters that a session keeps together, and the number of columns that it gives them. */
export interface Cell {
  text: string;
  width: number;
}

/** The last character of the escape that `markedCell` writes. No terminal gives it another meaning. */
export const CELL_MARK = "z";

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it finds
const ESCAPE = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|[\x0e\x0f]/g;
/** A run begins one character early, because an accent or a keycap can join an ASCII character. */
const ESCAPE_OR_RUN = new RegExp(String.raw`${ESCAPE.source}|([ -~]?[\xa0-\uffff]+)`, "g");

export function withoutEscapes(text: string): string {
  return text.replace(ESCAPE, "");
}

/**
 * Sessions and their versions disagree on widths, so the page has no table of its own. It gives each code point one
 * column, unless `CSI width ; count z` says that the next `count` code points are one cell of that width.
 */
export function markedCell({ text, width }: Cell): string {
  const count = [...text].length;
  return width === 1 && count === 1 ? text : `\x1b[${width};${count}${CELL_MARK}${text}`;
}

/** Marks the cells in text that has escapes. `split` is given each run of characters that are not ASCII. */
export function markCells(text: string, split: (run: string) => Cell[]): string {
  return text.replace(ESCAPE_OR_RUN, (found, run?: string) => (run ? split(run).map(markedCell).join("") : found));
}
