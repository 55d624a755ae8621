/** Escapes every control character except tab and newline, so that the text cannot drive a terminal. */
export function printable(text: string): string {
  return text.replace(
    // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it finds
    /[\0-\x08\x0b-\x1f\x7f-\x9f]/g,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

/** Makes text printable and joins its lines, so that it cannot pose as a second line of a log or list. */
export function oneLine(text: string): string {
  return printable(text.replace(/[\r\n]+/g, " "));
}

/** Whether text from a terminal ends with `end`, however its lines were wrapped. */
export function endsUnwrapped(text: string, end: string): boolean {
  return text.replace(/\s/g, "").endsWith(end.replace(/\s/g, ""));
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

export function columns(rows: readonly (readonly string[])[], indent = ""): string {
  const widths = (rows[0] ?? []).map((_, at) => Math.max(...rows.map((row) => row[at]?.length ?? 0)));
  return rows
    .map((row) => `${(indent + row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  ")).trimEnd()}\n`)
    .join("");
}

export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Collapses text to one printable line, no longer than `length`. */
export function brief(words: string, length: number): string {
  return shorten(oneLine(words.trim().replace(/\s+/g, " ")), length);
}

const MAX_FOLDER_LENGTH = 60;

/** Writes a home folder as `~`, and cuts a long path at its start, because the end says most. */
export function shortFolder(folder: string): string {
  const short = folder.replace(/^\/(root|(home|Users)\/[^/]+)(?=\/|$)/, "~");
  return short.length > MAX_FOLDER_LENGTH ? `…${short.slice(1 - MAX_FOLDER_LENGTH).toWellFormed()}` : short;
}
