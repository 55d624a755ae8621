import { screenRuns } from "../text/ansi.ts";

const TAIL_LETTERS = 8;
const RULE = /^─{10,}.*$|^─+ .* ─+$/m;

/** Returns a styled screen as plain text without its dim text, which is how an empty input box shows hints. */
export function withoutHints(styled: string): string {
  // herdr ends lines with a carriage return, and tmux puts shift codes around line-drawing characters.
  const runs = Array.from(screenRuns(styled), ({ text, style }) => ({
    text: text.replace(/(?![\n\t])\p{Cc}/gu, ""),
    style,
  })).filter(({ text }) => text);
  // A drawn cursor covers the hint's first letter. A dim horizontal rule is kept, because it is the box's edge.
  const isHint = runs.map(({ style }, at) => style.dim || (style.reverse && runs[at + 1]?.style.dim));
  return runs.map(({ text }, at) => (isHint[at] ? text.replace(/[^\n─]/g, " ") : text)).join("");
}

/** Returns the text between the screen's last two horizontal rules, without the prompt's `sign`. */
export function ruledBox(screen: string, sign = /^/): string | undefined {
  const parts = screen.split(RULE);
  return parts.length < 3 ? undefined : parts.at(-2)?.trim().replace(sign, "").trim();
}

/** Whether a box could show this paste and nothing after it. It may wrap the text, or show a placeholder in brackets. */
export function endsLike(typed: string, pasted: string): boolean {
  const [shown = "", meant = ""] = [typed, pasted].map((text) => text.normalize().replace(/[^\p{L}\p{N}]/gu, ""));
  // A list of completions can stand in the box above the text, so only the last letters are compared.
  const length = Math.min(TAIL_LETTERS, shown.length, meant.length);
  // Copilot follows a command with a hint such as `<directory>`, which is not dim.
  return typed === "" || /\]$|^\/.* <[^>]+>$/s.test(typed) || meant.endsWith(shown.slice(shown.length - length));
}
