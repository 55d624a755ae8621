/** Matches the signs that delimit statements, and the comments and strings in which those signs do not count. */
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

/** One TOML statement: a header, a key with its whole value, or a line with neither. */
export interface StatementText {
  /** The statement with its newline. A last line without a newline is given one. */
  text: string;
  /** The text before the statement's `=`. */
  key?: string;
}

/** Splits valid TOML into statements, since the parser keeps no positions. */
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
