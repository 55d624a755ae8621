import { shellWord } from "../../protocol/text.ts";

/** Quotes a path for any shell. Agents only strip a pair of quotes, so an apostrophe gets double quotes if it can. */
export function quotedPath(path: string): string {
  return path.includes("'") && !/["$`\\!]/.test(path) ? `"${path}"` : shellWord(path);
}

/** Returns the word with any spaces that it needs to stay apart from the text on either side. */
export function spaced(before: string, word: string, after: string): string {
  return `${/\S$/.test(before) ? " " : ""}${word}${after.startsWith(" ") ? "" : " "}`;
}
