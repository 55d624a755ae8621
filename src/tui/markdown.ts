import type { Links, MarkedToken, Token, Tokens } from "marked";
import { isInLink, lexerOf, numberOf } from "../markdown/dialect.ts";
import { decodeEntities } from "../markdown/entities.ts";
import { printable } from "../protocol/text.ts";

/** Each style has a code that ends only that style, so that styles can nest. */
const STYLES = { strong: [1, 22], dim: [2, 22], em: [3, 23], link: [4, 24], del: [9, 29], code: [36, 39] };
const NARROWEST = 8;

function styled(style: keyof typeof STYLES, text: string): string {
  const [on, off] = STYLES[style];
  return `\x1b[${on}m${text}\x1b[${off}m`;
}

function wrapped(text: string, columns: number, wordWrap = true): string[] {
  const options = { hard: true, trim: wordWrap, wordWrap };
  return Bun.wrapAnsi(text.replaceAll("\t", "    "), Math.max(columns, 2), options).split("\n");
}

/** Renders Markdown as terminal lines. HTML, maths and diagrams show as source, and each link shows where it leads. */
export function markdownLines(text: string, links: Links, used: ReadonlySet<string>, width: number): string[] {
  function blocks(all: Token[], columns: number, spaced = true): string[] {
    const drawn = all.map((token) => block(token, columns)).filter((lines) => lines.length > 0);
    return drawn.flatMap((lines, at) => (spaced && at > 0 ? ["", ...lines] : lines));
  }

  function led(lead: string, inner: Token[], columns: number, spaced: boolean): string[] {
    const indent = " ".repeat(Bun.stringWidth(lead));
    const [first = "", ...rest] = blocks(inner, Math.max(columns - indent.length, NARROWEST), spaced);
    return [lead + first, ...rest.map((line) => indent + line)];
  }

  function block(generic: Tokens.Generic, columns: number): string[] {
    if (generic.type === "footnote") return led(`[^${generic.label}]: `, generic.tokens ?? [], columns, true);
    const token = generic as MarkedToken;
    switch (token.type) {
      case "space":
      case "checkbox":
        return [];
      case "def":
        return isInLink(token, links, used) ? [] : wrapped(styled("dim", token.raw.trim()), columns);
      case "hr":
        return [styled("dim", "─".repeat(columns))];
      case "heading": {
        const lines = wrapped(styled("strong", inline(token.tokens)), columns);
        const rule = ["═", "─"][token.depth - 1]?.repeat(Bun.stringWidth(lines[0] ?? ""));
        return rule ? [...lines, styled("dim", rule)] : lines;
      }
      case "code": {
        const lines = wrapped(token.text, columns - 2, false).map((line) => `${styled("dim", "│")} ${line}`);
        return [styled("dim", `┌─ ${token.lang ?? ""}`.trim()), ...lines, styled("dim", "└─")];
      }
      case "blockquote":
        return blocks(token.tokens, Math.max(columns - 2, NARROWEST)).map((line) => `${styled("dim", "│")} ${line}`);
      case "list":
        return token.items.flatMap((item) => {
          const task = item.task ? (item.checked ? "☒ " : "☐ ") : "";
          return led(token.ordered ? `${numberOf(item)}. ${task}` : task || "• ", item.tokens, columns, item.loose);
        });
      case "table":
        return table(token, columns);
      case "html":
        return wrapped(token.text.trimEnd(), columns, false);
      default:
        return wrapped(inline([token]), columns);
    }
  }

  return blocks(lexerOf(links).lex(text), width);
}

function inline(tokens: Token[]): string {
  return tokens.map((token) => span(token as MarkedToken)).join("");
}

function span(token: MarkedToken): string {
  switch (token.type) {
    case "strong":
    case "em":
    case "del":
      return styled(token.type, inline(token.tokens));
    case "codespan":
      return styled("code", token.text);
    case "link":
    case "image": {
      const words = inline(token.tokens);
      const rest = [token.href === token.text ? "" : token.href, token.title].filter(Boolean).join(" ");
      return (
        (token.type === "image" ? `📷 ${words}` : styled("link", words)) +
        (rest && styled("dim", ` (${printable(rest)})`))
      );
    }
    case "paragraph":
    case "text":
      // This uses `raw`, because in `text` the lexer has decoded entities such as `&#27;`.
      return token.tokens ? inline(token.tokens) : decodeEntities(token.raw.replaceAll("\n", " "));
    case "escape":
      return token.text;
    case "br":
      return "\n";
    case "checkbox":
      return "";
    default:
      return token.raw;
  }
}

function table({ header, rows }: Tokens.Table, columns: number): string[] {
  const cells = [header, ...rows].map((row) => row.map(({ tokens }) => inline(tokens)));
  const wanted: number[] = [];
  for (const row of cells)
    for (const [at, cell] of row.entries()) wanted[at] = Math.max(wanted[at] ?? 2, Bun.stringWidth(cell));
  // The widest columns give way first.
  const needs = (most: number): number => wanted.reduce((sum, width) => sum + Math.min(width, most) + 3, 1);
  let most = columns;
  while (most > NARROWEST && needs(most) > columns) most--;
  const widths = wanted.map((width) => Math.min(width, most));
  const rule = ([left, middle, right]: string): string =>
    left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
  const [head = [], ...body] = cells.map((row) => {
    const parts = widths.map((width, at) => wrapped(row[at] ?? "", width));
    return Array.from({ length: Math.max(...parts.map(({ length }) => length)) }, (_, line) => {
      const padded = widths.map((width, at) => {
        const text = parts[at]?.[line] ?? "";
        return text + " ".repeat(Math.max(width - Bun.stringWidth(text), 0));
      });
      return `│ ${padded.join(" │ ")} │`;
    });
  });
  return [rule("┌┬┐"), ...head, rule("├┼┤"), ...body.flat(), rule("└┴┘")];
}
