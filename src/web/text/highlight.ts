import { LanguageDescription, type LanguageSupport } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { classHighlighter, highlightCode } from "@lezer/highlight";

/** Longer text stays plain, since a parse cannot be interrupted. */
const MAX_HIGHLIGHTED = 200_000;

export interface Token {
  text: string;
  /** Those of `styles/text.css`. */
  classes: string;
}

/** By a file's name, or the word after a code fence. It is fetched when it is first used. */
export async function languageFor(name: string): Promise<LanguageSupport | undefined> {
  const base = name.slice(name.lastIndexOf("/") + 1);
  const found =
    [base, base.toLowerCase(), `.${base}`]
      .map((file) => LanguageDescription.matchFilename(languages, file))
      .find(Boolean) ?? LanguageDescription.matchLanguageName(languages, base, false);
  return found?.load();
}

/** The tokens of each line. */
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
