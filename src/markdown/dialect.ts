import { Lexer, type Links, Marked, type Token, Tokenizer, type TokenizerExtension, type Tokens } from "marked";
import cjkFriendly from "marked-cjk-friendly";
import { maskLiteralStars } from "./stars.ts";

const FOOTNOTE = /^ {0,3}\[\^([^\s[\]]+)\]:[ \t]*(.*(?:\n+(?: {2}|\t).*)*)/;
const DISPLAYED_MATHS = /^ {0,3}\$\$((?:[^$\n]|\n(?!\n))+)\$\$[ \t]*(?=\n|$)/;
/** The pattern is narrow, to leave prices and shell variables alone. In TeX, a `%` would comment out the rest. */
const INLINE_MATHS = /^(?:\$`([^`\n]+)`\$|\$\$([^$`]+)\$\$|\$(?!\s)((?:\\.|[^\\$`%\n])+)(?<![\s/:=])\$(?![\w({]))/;
const SPECIAL_NAME = /^__[A-Za-z\d]+(?:_[A-Za-z\d]+)*__(?!_)/;
const WELL_KNOWN_NAME = /^__(?:init|main|proto|pycache|tests|mocks|snapshots|fixtures)__$/;
const CELL_EDGE = /(?<=(?<!\\)(?:\\\\)*)\|/;

const EXTENSIONS: TokenizerExtension[] = [
  {
    name: "footnote",
    level: "block",
    tokenizer(source) {
      const [raw, label, body = ""] = FOOTNOTE.exec(source) ?? [];
      if (!raw) return undefined;
      this.lexer.tokens.links[`^${label}`] = { href: "" };
      return { type: "footnote", raw, label, tokens: this.lexer.blockTokens(body.replace(/^(?: {1,4}|\t)/gm, ""), []) };
    },
  },
  {
    name: "footnoteMark",
    level: "inline",
    tokenizer(source) {
      const [raw, label] = /^\[\^([^\s[\]]+)\]/.exec(source) ?? [];
      return raw && this.lexer.tokens.links[`^${label}`] ? { type: "footnoteMark", raw, label } : undefined;
    },
  },
  {
    // Python's `__init__.py` would be a bold `init`, and `__tests__/a.ts` a bold `tests`.
    name: "specialName",
    level: "inline",
    tokenizer(source, before) {
      const [raw] = SPECIAL_NAME.exec(source) ?? [];
      if (!raw) return undefined;
      const continues = /^(?:\(|\.\w|\/(?!__))/.test(source.slice(raw.length, raw.length + 3));
      const lead = before.slice(-2).map((token) => token.raw.slice(-3));
      const isInPath = continues || /\w\.$|(?<!__)\/$/.test(lead.join(""));
      return isInPath || WELL_KNOWN_NAME.test(raw) ? { type: "text", raw, text: raw } : undefined;
    },
  },
  {
    name: "displayedMaths",
    level: "block",
    tokenizer(source) {
      const [raw, text] = DISPLAYED_MATHS.exec(source) ?? [];
      return raw ? { type: "code", raw, lang: "math", text: text?.trim() } : undefined;
    },
  },
  {
    name: "maths",
    level: "inline",
    start: (source) => source.indexOf("$"),
    tokenizer(source, before) {
      const [raw, ...forms] = INLINE_MATHS.exec(source) ?? [];
      if (!raw || /[\w$]/.test(before.at(-1)?.raw.at(-1) ?? "")) return undefined;
      return { type: "maths", raw, text: forms.find(Boolean) };
    },
  },
];

/** Here `false` leaves the source to the usual rule, and `undefined` leaves it as text. */
const { defaults } = new Marked(cjkFriendly(), {
  extensions: EXTENSIONS,
  hooks: { emStrongMask: maskLiteralStars },
  tokenizer: {
    // `3~5 times, 10~20 s` would read as other numbers.
    del: (source) => (source.startsWith("~~") ? false : undefined),
    emStrong(source, masked) {
      const start = masked.length - source.length;
      let end = 0;
      while (/[*_]/.test(source.charAt(end)) && masked[start + end] !== source[end]) end++;
      const raw = source.slice(0, end);
      // The lexer takes any token here. With a token of their own, these stars do not spoil a `**` that follows.
      return raw ? ({ type: "text", raw, text: raw } as Tokens.Generic as Tokens.Em) : false;
    },
    table(source) {
      const table = Tokenizer.prototype.table.call(this, source);
      if (table) keepExtraCells(table, this.lexer);
      return table;
    },
  },
});

function keepExtraCells({ raw, header, rows }: Tokens.Table, lexer: Lexer): void {
  const lines = raw.split("\n").slice(2);
  for (const [index, row] of rows.entries()) {
    const cells = (lines[index] ?? "").trim().replace(/^\|/, "").split(CELL_EDGE);
    for (const cell of cells.slice(header.length, cells.at(-1) ? undefined : -1)) {
      const text = cell.trim().replaceAll("\\|", "|");
      row.push({ text, tokens: lexer.inline(text), header: false, align: null });
    }
  }
}

/** Makes a lexer for GitHub's Markdown that never drops or changes a word. `links` has definitions from elsewhere. */
export function lexerOf(links?: Links): Lexer {
  const lexer = new Lexer(defaults);
  if (links) lexer.tokens.links = links;
  return lexer;
}

/** Returns an ordered item's number as it is written, which is how the text around it refers to it. */
export function numberOf({ raw }: Tokens.ListItem): string | undefined {
  return /^\s*(\d+)/.exec(raw)?.[1];
}

/** Returns the labels that reference links use. An unused label's definition is in no link, so it is shown as text. */
export function usedLabels(text: string): Set<string> {
  const uses = text.matchAll(
    /(```|~~~)[\s\S]*?(?:\1|(?![\s\S]))|<!--[\s\S]*?(?:-->|(?![\s\S]))|`[^`\n]*`|^ {0,3}\[[^[\]\n]+\]:|(?<!\\)\[([^[\]\n]+)\](?!\(|\[[^\]])/gm,
  );
  const labels = new Set<string>();
  for (const [, , label] of uses) if (label) labels.add(label.toLowerCase());
  return labels;
}

/** Whether a link shows all that this definition says. */
export function isInLink({ raw, tag, href }: Tokens.Def, links: Links, used: ReadonlySet<string>): boolean {
  return used.has(raw.slice(raw.indexOf("[") + 1, raw.indexOf("]")).toLowerCase()) && links[tag]?.href === href;
}

/** Yields every token, nested ones included, in the order of the text. */
export function* allOf(tokens: readonly Token[]): Generator<Token> {
  for (const token of tokens) {
    yield token;
    const { tokens: inner, items, header, rows } = token as Tokens.Generic;
    if (token.type === "table") for (const cell of [header, ...rows].flat()) yield* allOf(cell.tokens);
    else if (inner ?? items) yield* allOf(inner ?? items);
  }
}
