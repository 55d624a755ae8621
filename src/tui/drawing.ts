import { lexerOf, usedLabels } from "../markdown/dialect.ts";
import { messageOf } from "../protocol/errors.ts";
import { printable } from "../protocol/text.ts";
import { type Colour, type Style, styledRuns } from "../text/ansi.ts";
import { markdownLines } from "./markdown.ts";
import { definitionFinder, linePieces, markdownPieces } from "./pieces.ts";

/** Returns rows for a terminal of that width. Their only escapes are the ones made here and in markdown.ts. */
type Part = (columns: number) => string[];

/** What a card shows. A long drawing has many parts, so that only the parts in view need be drawn. */
export type Drawing = readonly Part[];

const STYLES = { bold: 1, dim: 2, reverse: 7, red: 31, green: 32, blue: 34, cyan: 36 };
const RESET = "\x1b[0m";
const TAB_STOP = 4;

export function styled(style: keyof typeof STYLES, text: string): string {
  return `\x1b[${STYLES[style]}m${text}${RESET}`;
}

export function drawText(text: string): Drawing {
  return [...linePieces(text)].map((piece) => (columns) => linesOf(piece).flatMap((line) => wrapLine(line, columns)));
}

/** Draws coloured output. The codes are written anew, so that none of the text's own escapes reaches the terminal. */
export function drawColoured(text: string): Drawing {
  return [...linePieces(text)].map((piece) => (columns) => {
    const runs = Array.from(styledRuns(piece.replaceAll("\r\n", "\n").replace(/\n$/, "")), ({ text, style }) =>
      printable(text).replace(/.+/g, (words) => styleEscapes(style) + words + RESET),
    );
    const lines = runs.join("").split("\n");
    return lines.flatMap((line) => wrapLine(line, columns)).map((row) => row + RESET);
  });
}

function styleEscapes({ bold, dim, italic, underline, reverse, strike, colour, background }: Style): string {
  const paint = (code: number, value?: Colour): string | false =>
    value !== undefined && (typeof value === "number" ? `${code};5;${value}` : `${code};2;${value.join(";")}`);
  const codes = [bold && 1, dim && 2, italic && 3, underline && 4, reverse && 7, strike && 9];
  return [...codes, paint(38, colour), paint(48, background)].map((code) => (code ? `\x1b[${code}m` : "")).join("");
}

export const SEE_WINDOW = "Run `ovvi window` on your computer to see it.";

/** Draws a message from ovvi itself, in place of content. */
export function drawRemark(text: string): Drawing {
  return [
    (columns) =>
      linesOf(text).flatMap((line) =>
        Bun.wrapAnsi(line, columns, { hard: true })
          .split("\n")
          .map((row) => styled("dim", row)),
      ),
  ];
}

export function drawError(error: unknown): Drawing {
  return drawRemark(messageOf(error));
}

export function drawMarkdown(text: string): Drawing {
  const pieces = [...markdownPieces(text)];
  const definitionsFor = pieces.length > 1 ? definitionFinder(text) : () => "";
  const used = text.includes("]:") ? usedLabels(text) : new Set<string>();
  return pieces.map((piece, at) => (columns) => {
    const { links } = lexerOf().lex(definitionsFor(piece));
    const lines = markdownLines(printable(piece.replaceAll("\r\n", "\n")), links, used, columns);
    return [...(at > 0 ? [""] : []), ...lines.flatMap((line) => wrapLine(line, columns))];
  });
}

export function drawPatch(patch: string): Drawing {
  let inHunk = false;
  return [...linePieces(patch)].map((piece) => {
    const beginsInHunk = inHunk;
    for (const [, start] of piece.matchAll(/(?:^|\n)(@@|diff )/g)) inHunk = start === "@@";
    return (columns) => patchRows(piece, beginsInHunk, columns);
  });
}

function patchRows(piece: string, beginsInHunk: boolean, columns: number): string[] {
  // Inside a hunk, `---` is a removed line and not a header.
  let inHunk = beginsInHunk;
  return linesOf(piece).flatMap((line) => {
    inHunk = line.startsWith("@@") || (inHunk && !line.startsWith("diff "));
    const style = inHunk ? ({ "+": "green", "-": "red", "@": "cyan" } as const)[line.charAt(0)] : "bold";
    return wrapLine(line, columns).map((row) => (style ? styled(style, row) : row));
  });
}

export function drawListing(entries: readonly { name: string; folder: boolean }[]): Drawing {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const sorted = entries.toSorted((a, b) => Number(b.folder) - Number(a.folder) || compare(a.name, b.name));
  return [
    (columns) =>
      sorted.flatMap(({ name, folder }) =>
        wrapLine(printable(name).replaceAll("\n", "\\x0a") + (folder ? "/" : ""), columns).map((row) =>
          folder ? styled("blue", row) : row,
        ),
      ),
  ];
}

/** `href` is percent-encoded, so it cannot end the sequence that holds it. */
export function drawLink({ href }: URL): Drawing {
  return [
    (columns) => wrapLine(href, columns).map((row) => `\x1b]8;;${href}\x1b\\${styled("blue", row)}\x1b]8;;\x1b\\`),
  ];
}

/** Stacks short drawings one below the other, with an empty line between them. */
export function stacked(...drawings: Drawing[]): Drawing {
  return [(columns) => drawings.flatMap((drawing) => ["", ...drawing.flatMap((part) => part(columns))]).slice(1)];
}

function linesOf(text: string): string[] {
  return printable(text.replaceAll("\r\n", "\n").replace(/\n$/, "")).split("\n");
}

function wrapLine(line: string, columns: number): string[] {
  const spaced = line
    .split("\t")
    .map((cell, at, { length }) =>
      at === length - 1 ? cell : cell + " ".repeat(TAB_STOP - (Bun.stringWidth(cell) % TAB_STOP)),
    )
    .join("");
  if (Bun.stringWidth(spaced) <= columns) return [spaced];
  return Bun.wrapAnsi(spaced, columns, { hard: true, trim: false, wordWrap: false }).split("\n");
}
