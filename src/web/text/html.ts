import { type Links, Marked, Renderer } from "marked";
import { allOf, isInLink, lexerOf, numberOf } from "../../markdown/dialect.ts";
import { isFileLine } from "../../text/file-line.ts";
import { escaped, escapeStrayTags } from "./tags.ts";

const ALERT = /^<blockquote>\n<p>\[!(note|tip|important|warning|caution)\][ \t]*(?:\n|<br>|(?=<\/p>))/i;

/** Returns a function that turns a slice into HTML, which is not yet sanitised. */
export function renderer({ links, used }: { links: Links; used: ReadonlySet<string> }): (slice: string) => string {
  const marked = new Marked({
    extensions: [
      { name: "maths", renderer: ({ text, raw }) => `<span data-maths="${escaped(text)}">${escaped(raw)}</span>` },
      {
        name: "footnoteMark",
        renderer: ({ label }) => `<sup>${footnoteLink(label, "fnref", "fn")}</sup>`,
      },
      {
        name: "footnote",
        renderer({ label, tokens = [] }) {
          return `<div data-footnote>${footnoteLink(label, "fn", "fnref")}<div>${this.parser.parse(tokens)}</div></div>`;
        },
      },
    ],
    renderer: {
      checkbox: ({ checked }) => `<span data-task="${checked ? "done" : "open"}"></span>`,
      def: (token) =>
        isInLink(token, links, used) ? "" : `<p data-literal="comment">${escaped(token.raw.trim())}</p>`,
      code({ text, lang = "" }) {
        const language = /^[\w+#.-]*/.exec(lang)?.[0];
        const caption = lang === language ? "" : `<figcaption>${escaped(lang)}</figcaption>`;
        return `${caption}<pre data-language="${language}"><code>${escaped(text)}</code></pre>`;
      },
      listitem(item) {
        const number = numberOf(item);
        return `<li${number ? ` value="${number}"` : ""}>${this.parser.parse(item.tokens)}</li>\n`;
      },
      blockquote(token) {
        return Renderer.prototype.blockquote
          .call(this, token)
          .replace(
            ALERT,
            (_: string, kind: string) => `<blockquote data-alert="${kind.toLowerCase()}"><p><b>${kind}</b>`,
          );
      },
    },
  });
  return (slice) => {
    const tokens = lexerOf(links).lex(slice);
    let hasHtml = false;
    for (const token of allOf(tokens)) {
      if (token.type === "html") hasHtml = true;
      else if (token.type === "link") token.href = asPath(token.href);
      // After `<code>` or `<script>`, the lexer would pass text on as HTML.
      else if (token.type === "text" && token.escaped) token.escaped = false;
    }
    if (hasHtml) escapeStrayTags(tokens);
    return marked.parser(tokens);
  };
}

/** A browser would take the `app.py` of `app.py:120` for a scheme. */
function asPath(address: string): string {
  return isFileLine(address) && URL.canParse(address) ? `./${address}` : address;
}

function footnoteLink(label: string, here: string, there: string): string {
  return `<a id="${here}-${escaped(label)}" href="#${there}-${escaped(label)}">[${escaped(label)}]</a>`;
}
