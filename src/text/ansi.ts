/** One of a terminal's 256 colours, or red, green and blue. */
export type Colour = number | readonly [number, number, number];

export interface Style {
  colour?: Colour;
  background?: Colour;
  bold?: boolean;
  dim?: boolean;
  italic?: boolean;
  underline?: boolean;
  reverse?: boolean;
  strike?: boolean;
}

/** Matches a style, or a code that comes with styles and means nothing in a file. Any other escape stays text. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it finds
const CODE = /\x1b(?:\[([\d;:]{0,100})m|\[[012]?K|\[\?25[hl]|\(B)/g;
/** Matches every escape but a style or a cursor move: a link's start or end, a mode, an erasure or a character set. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it finds
const UNDRAWN = /\x1b(?:\][^\x07\x1b]*(?:\x07|\x1b\\)|\[(?![\d;:]*m|[\d;]*H)[0-?]*[ -/]*[@-~]|[()].)/g;
const OUTPUT_NAME = /\.(txt|log|out|ansi)$|\/[^./]*$/i;
const SWITCHES: Record<number, Style> = {
  1: { bold: true },
  2: { dim: true },
  3: { italic: true },
  4: { underline: true },
  7: { reverse: true },
  9: { strike: true },
  22: { bold: false, dim: false },
  23: { italic: false },
  24: { underline: false },
  27: { reverse: false },
  29: { strike: false },
  39: { colour: undefined },
  49: { background: undefined },
};

/** Whether a file is a program's output with colours. In source code, an escape is a character like any other. */
export function isColouredOutput(path: string, text: string): boolean {
  return OUTPUT_NAME.test(path) && text.search(CODE) >= 0;
}

export function withoutColours(text: string): string {
  return text.replace(CODE, "");
}

/** Splits a multiplexer's screen into runs of one style. A link leaves only its words. */
export function screenRuns(screen: string): Generator<{ text: string; style: Style }> {
  return styledRuns(screen.replace(UNDRAWN, ""));
}

/** Splits text into runs of one style, and drops its codes. */
export function* styledRuns(text: string): Generator<{ text: string; style: Style }> {
  let style: Style = {};
  let from = 0;
  for (const { 0: code, 1: parameters, index } of text.matchAll(CODE)) {
    if (index > from) yield { text: text.slice(from, index), style };
    from = index + code.length;
    if (parameters !== undefined) style = restyled(style, parameters);
  }
  if (from < text.length) yield { text: text.slice(from), style };
}

function restyled(before: Style, parameters: string): Style {
  let style = { ...before };
  const rest = parameters.split(";");
  for (let next = rest.shift(); next !== undefined; next = rest.shift()) {
    const [code = 0, ...parts] = next.split(":").map(Number);
    if (code === 0) style = {};
    else if (code === 38 || code === 48 || code === 58) {
      const [mode, ...values] = parts.length > 0 ? parts : rest.splice(0, rest[0] === "2" ? 4 : 2).map(Number);
      const [first = 0, green = 0, blue = 0] = values.slice(-3).map((value) => Math.min(value || 0, 255));
      if (code !== 58) style[code === 38 ? "colour" : "background"] = mode === 2 ? [first, green, blue] : first;
    } else if (code % 10 < 8 && [3, 4, 9, 10].includes(Math.floor(code / 10)))
      style[code < 40 || (code >= 90 && code < 100) ? "colour" : "background"] = (code % 10) + (code >= 90 ? 8 : 0);
    else Object.assign(style, SWITCHES[code === 4 && parts[0] === 0 ? 24 : code]);
  }
  return style;
}
