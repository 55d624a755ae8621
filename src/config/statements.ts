/** What decides where a statement ends, and the comments and strings in which the same signs decide nothing. */
const TOKEN = new RegExp(
  [
    /#[^\n]*/,
    /"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"{3,5}/,
    /'''.*?'{3,5}/,
    /"[^"\\]*(?:\\.[^"\\]*)*"/,
    /'[^']*'/,
    /[[\]{}=\n]/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gs",
);

/** A header, a key with its whole value, or a line with neither. */
export interface StatementText {
  /** With its line end, which the last one is given if it has none. */
  text: string;
  /** What stands before its `=`. */
  key?: string;
}

/** Cuts TOML that is known to be valid, since the parser keeps no positions. */
export function statementsOf(toml: string): StatementText[] {
  const text = toml === "" || toml.endsWith("\n") ? toml : `${toml}\n`;
  const statements: StatementText[] = [];
  let [start, depth] = [0, 0];
  let key: string | undefined;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === "[" || token === "{") depth++;
    else if (token === "]" || token === "}") depth--;
    else if (token === "=") key ??= text.slice(start, index);
    else if (token === "\n" && depth === 0) {
      statements.push({ text: text.slice(start, index + 1), key });
      [start, key] = [index + 1, undefined];
    }
  }
  return statements;
}
