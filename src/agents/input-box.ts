import { screenRuns } from "../text/ansi.ts";

const RULE = /^─{10,}.*$|^─+ .* ─+$/m;

/** A styled screen as plain text, less what is faint: that is how an empty box shows a hint or a suggestion. */
export function withoutHints(styled: string): string {
  // herdr ends a line with a return, and tmux puts shifts around its line-drawing characters.
  const runs = Array.from(screenRuns(styled), ({ text, style }) => ({
    text: text.replace(/(?![\n\t])\p{Cc}/gu, ""),
    style,
  })).filter(({ text }) => text);
  // A drawn cursor covers the hint's first letter. A faint rule is still the box's edge.
  const isHint = runs.map(({ style }, at) => style.dim || (style.reverse && runs[at + 1]?.style.dim));
  return runs.map(({ text }, at) => (isHint[at] ? text.replace(/[^\n─]/g, " ") : text)).join("");
}

/** What is typed between the screen's last two rules, after the prompt's `sign`. */
export function ruledBox(screen: string, sign = /^/): string | undefined {
  const parts = screen.split(RULE);
  return parts.length < 3 ? undefined : parts.at(-2)?.trim().replace(sign, "").trim();
}
