import { LanguageDescription, type LanguageSupport } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import "./highlight.css";

/** Longer text stays plain, since a parse cannot be interrupted. */
const MAX_HIGHLIGHTED = 200_000;

export interface Token {
  text: string;
  /** The token's CSS classes, which `highlight.css` defines. */
  classes: string;
}

/** Finds a language by a file's name or by the word after a code fence, and fetches it on first use. */
export async function languageFor(name: string): Promise<LanguageSupport | undefined> {
  const base = name.slice(name.lastIndexOf("/") + 1);
  const found =
    [base, base.toLowerCase(), `.${base}`]
      .map((file) => LanguageDescription.matchFilename(languages, file))
      .find(Boolean) ?? LanguageDescription.matchLanguageName(languages, base, false);
  return found?.load();
}

/** Returns the tokens of each line. */
export function highlight(text: string, support: LanguageSupport | undefined): Token[][] {
  if (!support || text.length > MAX_HIGHLIGHTED) return text.split("\n").map((line) => [{ text: line, classes: "" }]);
  const lines: Token[][] = [[]];
  const tree = support.language.parser.parse(text);
  highlightCode(
    text,
    tree,
    classHighlighter,
    (text, classes) => lines.at(-1)?.push({ text, classes }),
    () => lines.push([]),
  );
  return lines;
}
