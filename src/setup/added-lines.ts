import { diffArrays } from "diff";

/** A string, a comment, a bare word or any one character, of JSON with comments or of TOML. */
const TOKEN = /"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(?:\/\/|#).*|\/\*[\s\S]*?\*\/|[^\s"',:=[\]{}#/]+|[\s\S]/g;
const PUNCTUATION = /^[\s,:=[\]{}]$/;

/**
 * Returns the lines that a settings file gains, with no context, because such a file can hold API keys. Where a new
 * entry shares its line with the person's own, theirs is shown as `…`. `own` is what setup writes into an empty file.
 */
export function addedLines(before: string, after: string, own: string): string[] {
  const [old, next] = [tokensOf(before), tokensOf(after)];
  const [ours, theirs] = [new Set(tokensOf(own)), new Set(old)];
  const isShown = (token: string): boolean => PUNCTUATION.test(token) || ours.has(token) || !theirs.has(token);
  return diffArrays(piecesOf(old), piecesOf(next))
    .flatMap(({ added, value }) => (added ? value.flatMap(tokensOf) : []))
    .map((token) => (isShown(token) ? token : "…"))
    .join("")
    .split("\n")
    .map((line) => line.replace(/^,/, ""))
    .filter((line) => line.trim());
}

function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

/** Splits at commas as well as at line ends, so that a line that only gains a comma does not show as new. */
function piecesOf(tokens: readonly string[]): string[] {
  const pieces = [""];
  for (const token of tokens) {
    if (token === "," || token === "\n") pieces.push(token, "");
    else pieces[pieces.length - 1] += token;
  }
  return pieces.filter(Boolean);
}
