/** Text that cannot drive a terminal: control characters but tab and newline become visible escapes. */
export function printable(text: string): string {
  return text.replace(
    // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it finds
    /[\0-\x08\x0b-\x1f\x7f-\x9f]/g,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

/** Printable text that also cannot pose as a second line of a log or list. */
export function oneLine(text: string): string {
  return printable(text.replace(/[\r\n]+/g, " "));
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

/** Rows as text in aligned columns. */
export function columns(rows: readonly (readonly string[])[], indent = ""): string {
  const widths = (rows[0] ?? []).map((_, at) => Math.max(...rows.map((row) => row[at]?.length ?? 0)));
  return rows
    .map((row) => `${(indent + row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  ")).trimEnd()}\n`)
    .join("");
}

export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** On one line, and no longer than `length`. */
export function brief(words: string, length: number): string {
  return shorten(oneLine(words.trim().replace(/\s+/g, " ")), length);
}
