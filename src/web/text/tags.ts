import type { Tokens } from "marked";

export const TAGS = `a abbr b blockquote br caption center cite code dd del details div dl dt em figcaption figure h1 h2
  h3 h4 h5 h6 hr i img ins kbd li mark ol p picture pre q s samp small source span strike strong sub summary sup table
  tbody td tfoot th thead tr u ul var`.split(/\s+/);
/** Matches a comment, a tag whose attributes have values, or any other `<`. */
const MARKUP =
  /<!--[\s\S]*?(?:-->|$)|<(\/?)([a-z][a-z\d]*)((?:\s+(?:[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+)|open|nowrap))*)\s*\/?>|</gi;
const END_OPTIONAL = /^(?:p|li|dd|dt|td|th|tr|thead|tbody)$/;

type Html = Tokens.HTML | Tokens.Tag;

export function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}

/**
 * Turns into text all HTML that is not plainly meant as markup that we draw. A tag needs its partner, since the `<b>`
 * of `Pair<b>` and the `<table>` of "drop <table>" are words.
 */
export function escapeStrayTags(tokens: readonly Html[]): void {
  const drawn = new Set<RegExpExecArray>();
  const unclosed = new Map<string, RegExpExecArray[]>(TAGS.map((name) => [name, []]));
  const found = tokens.map((token) => ({ token, marks: [...token.text.matchAll(MARKUP)] }));
  for (const { token, marks } of found) {
    for (const mark of marks) {
      const [, closes, written = "", attributes = ""] = mark;
      const name = written.toLowerCase();
      const opener = closes ? unclosed.get(name)?.pop() : undefined;
      if (opener) drawn.add(opener).add(mark);
      if (closes || !unclosed.has(name)) continue;
      unclosed.get(name)?.push(mark);
      if (standsAlone(name, attributes !== "", token.block && marks.length > 1)) drawn.add(mark);
    }
  }
  for (const { token, marks } of found) {
    let next = 0;
    if (marks.some((mark) => drawn.has(mark))) {
      token.text = token.text.replace(MARKUP, (text) =>
        drawn.has(marks[next++] as RegExpExecArray) ? text : literalSpan(text),
      );
    } else token.text = token.block ? `<p>${literalSpan(token.text)}</p>` : literalSpan(token.text);
  }
}

function standsAlone(name: string, hasAttributes: boolean, amongTags: boolean): boolean {
  if (name === "br" || name === "hr") return true;
  return (hasAttributes && /^(?:img|source|p|div)$/.test(name)) || (amongTags && END_OPTIONAL.test(name));
}

function literalSpan(text: string): string {
  return `<span data-literal="${text.startsWith("<!--") ? "comment" : ""}">${escaped(text)}</span>`;
}
