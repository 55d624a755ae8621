/** A place in a file. Lines and columns count from 1. */
export interface FileLine {
  path: string;
  line: number;
  column?: number;
  endLine?: number;
}

/** The suffixes that name a line, as compilers and grep write them, and as GitHub does. */
const ENDINGS = [
  /:(?<line>\d{1,9})(?::(?<column>\d{1,9})|-(?<endLine>\d{1,9}))?:?$/,
  /#L(?<line>\d{1,9})(?:C(?<column>\d{1,9}))?(?:-L?(?<endLine>\d{1,9})(?:C\d+)?)?$/,
];

/** Matches a file's line among other words. The name needs an extension that is not a well-known domain ending. */
export const FILE_LINE_IN_TEXT =
  /(?<![\p{L}\p{N}_./@+:~-])[\p{L}\p{N}_./@+-]{1,300}\.(?!(?:com|org|net|io|dev|local|localhost|internal):)[a-zA-Z]\w{0,9}(?::\d+(?:[:-]\d+)?|#L\d+(?:-L?\d+)?)(?!\w)/u;

/** Reads `app.py:120`, `app.py:120:5`, `app.py:120-130`, `app.py#L120` and `app.py#L120-L130`. */
export function parseFileLine(word: string): FileLine | undefined {
  const found = ENDINGS[0]?.exec(word) ?? ENDINGS[1]?.exec(word);
  if (!found) return undefined;
  const { line, column, endLine } = found.groups ?? {};
  return {
    path: word.slice(0, found.index),
    line: Math.max(1, Number(line)),
    column: Number(column) || undefined,
    endLine: Number(endLine) || undefined,
  };
}

/** Returns an anchor such as `L120C5`, which goes after a `#`. */
export function lineAnchor({ line, column, endLine }: FileLine): string {
  return `L${line}${column ? `C${column}` : ""}${endLine ? `-L${endLine}` : ""}`;
}

export function isFileLine(text: string): boolean {
  return FILE_LINE_IN_TEXT.exec(text)?.[0] === text;
}
