import { markedText } from "../../text/marked-bytes.ts";

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Unquotes a name that git printed. A name need not be UTF-8, so both strings are Latin-1, a character a byte. */
export function unquote(printed: string): string {
  if (!printed.startsWith('"')) return printed;
  return printed
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}

/** Returns the first line of a diff of the file that git prints as `printed`. */
export function diffHeader(printed: string): string {
  const under = (side: string): string => printed.replace(/^"?/, `$&${side}/`);
  return `diff --git ${under("a")} ${under("b")}\n`;
}

/** Returns the path of one file's diff, and the old path if the file was renamed. */
export function pathsOf(diff: Buffer): { path: string; from?: string } {
  const hunk = diff.indexOf("\n@@ ");
  const header = diff.toString("latin1", 0, hunk < 0 ? diff.length : hunk);
  const [, from, to] = /\nrename from ([^\n]+)\nrename to ([^\n]+)/.exec(header) ?? [];
  if (from && to) return { path: unquote(to), from: unquote(from) };
  const twice = header.slice("diff --git ".length, header.indexOf("\n"));
  return { path: unquote(twice.slice(0, twice.length >> 1)).slice(2) };
}

/** Splits a patch into the diffs of its files. */
export function* splitDiffs(patch: Buffer): Generator<Buffer> {
  for (let start = 0; start < patch.length; ) {
    const end = patch.indexOf("\ndiff --git ", start) + 1 || patch.length;
    yield patch.subarray(start, end);
    start = end;
  }
}

/** Returns the bytes of a path, in the form that `pathsOf` gives. */
export function toLatin1(path: string): string {
  return Buffer.from(path).toString("latin1");
}

export function fromLatin1(path: string): string {
  return markedText(Buffer.from(path, "latin1"));
}
