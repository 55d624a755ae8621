const RULE = /^─{10,}.*$|^─+ .* ─+$/m;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a style begins with an escape
const STYLED = /\x1b\[([\d;:]*)m([^\x1b]*)/g;
/** The numbers that belong to a colour, and so are no styles of their own. */
const COLOUR = /(?<=^|;)[345]8;(5;\d+|2;\d+;\d+;\d+)/g;

/** A styled screen as plain text, less what is faint: that is how an empty box shows a hint or a suggestion. */
export function withoutHints(styled: string): string {
  const runs: { text: string; faint: boolean; inverse: boolean }[] = [];
  let [faint, inverse] = [false, false];
  for (const [, codes = "", text = ""] of `\x1b[m${styled}`.matchAll(STYLED)) {
    for (const code of codes.replace(COLOUR, "39").split(";").map(Number)) {
      if ([0, 2, 22].includes(code)) faint = code === 2;
      if ([0, 7, 27].includes(code)) inverse = code === 7;
    }
    if (text) runs.push({ text, faint, inverse });
  }
  // A drawn cursor covers the hint's first letter. A faint rule is still the box's edge.
  const isHint = runs.map((run, at) => run.faint || (run.inverse && runs[at + 1]?.faint));
  return runs
    .map(({ text }, at) => (isHint[at] ? text.replace(/[^\n─]/g, " ") : text))
    .join("")
    .replaceAll("\r", "");
}

/** What is typed between the screen's last two rules, after the prompt's `sign`. */
export function ruledBox(screen: string, sign = /^/): string | undefined {
  const parts = screen.split(RULE);
  return parts.length < 3 ? undefined : parts.at(-2)?.trim().replace(sign, "").trim();
}
