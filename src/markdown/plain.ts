import type { MarkedToken, Token, Tokens } from "marked";
import { isInLink, lexerOf, numberOf, usedLabels } from "./dialect.ts";
import { decodeEntities } from "./entities.ts";

/** Writes Markdown as plain words, for a place that draws none. Each block has its own lines, and no word is left out. */
export function plainWords(markdown: string): string {
  const tokens = lexerOf().lex(markdown);
  const used = usedLabels(markdown);

  function blocks(all: Token[]): string {
    return all.map(block).filter(Boolean).join("\n");
  }

  function block(generic: Tokens.Generic): string {
    if (generic.type === "footnote") return `[${generic.label}] ${blocks(generic.tokens ?? [])}`;
    const token = generic as MarkedToken;
    switch (token.type) {
      case "space":
      case "hr":
      case "checkbox":
        return "";
      case "def":
        return isInLink(token, tokens.links, used) ? "" : token.raw.trim();
      case "heading":
        return inline(token.tokens);
      case "code":
        // The words after a fence's language, such as a file's name, are the writer's too.
        return [/\s(.*)/.exec(token.lang ?? "")?.[1], token.text].filter(Boolean).join("\n");
      case "html":
        return token.text.trimEnd();
      case "blockquote":
        return `“${blocks(token.tokens)}”`;
      case "list":
        return token.items
          .map((item) => {
            const task = item.task ? (item.checked ? "☒ " : "☐ ") : "";
            return (token.ordered ? `${numberOf(item)}. ${task}` : task || "• ") + blocks(item.tokens);
          })
          .join("\n");
      case "table":
        return [token.header, ...token.rows]
          .map((row) => row.map((cell) => inline(cell.tokens)).join(" · "))
          .join("\n");
      default:
        return span(token);
    }
  }

  return blocks(tokens);
}

function inline(tokens: Token[]): string {
  return tokens.map(span).join("");
}

function span(generic: Tokens.Generic): string {
  if (generic.type === "footnoteMark") return `[${generic.label}]`;
  const token = generic as MarkedToken;
  switch (token.type) {
    case "strong":
    case "em":
      return inline(token.tokens);
    case "del":
      // Without their marks, words that were struck out would read as if they were meant.
      return `~~${inline(token.tokens)}~~`;
    case "codespan":
    case "escape":
      return token.text;
    case "link":
    case "image": {
      const words = inline(token.tokens);
      const isBare = !token.raw.includes("]") || words === token.href;
      const rest = [isBare ? "" : token.href, token.title].filter(Boolean).join(" ");
      return words && rest ? `${words} (${rest})` : words || rest;
    }
    case "paragraph":
    case "text":
      return token.tokens ? inline(token.tokens) : decodeEntities(token.raw);
    case "br":
      return "\n";
    case "checkbox":
      return "";
    default:
      return token.raw;
  }
}
