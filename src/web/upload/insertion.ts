import { shellWord } from "../../protocol/text.ts";

/** As one word of any shell. Agents only strip a pair of quotes, so an apostrophe goes within double ones if it can. */
export function quotedPath(path: string): string {
  return path.includes("'") && !/["$`\\!]/.test(path) ? `"${path}"` : shellWord(path);
}

/** The word, with the spaces that keep it apart from the text on either side. */
export function spaced(before: string, word: string, after: string): string {
  return `${/\S$/.test(before) ? " " : ""}${word}${after.startsWith(" ") ? "" : " "}`;
}
