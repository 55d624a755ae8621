import { expect, test } from "bun:test";
import { plainWords } from "../../src/markdown/plain.ts";
import { drawMarkdown } from "../../src/tui/drawing.ts";
import { renderer } from "../../src/web/text/html.ts";
import { slice } from "../../src/web/text/slices.ts";
import { TAGS } from "../../src/web/text/tags.ts";

function html(source: string) {
  const sliced = slice(source);
  return sliced.slices.map(renderer(sliced)).join("");
}

/** What an HTML parser takes for text, once it is sure that the sanitiser has no element to remove. */
function inPage(source: string) {
  let text = "";
  new HTMLRewriter()
    .on("*", {
      element(element) {
        if (!TAGS.includes(element.tagName)) throw new Error(`<${element.tagName}> comes of ${source}`);
        if (element.hasAttribute("value")) text += `${element.getAttribute("value")}. `;
        text += element.getAttribute("alt") ?? "";
      },
    })
    .onDocument({
      text(chunk) {
        text += chunk.text;
      },
    })
    .transform(html(source));
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&quot;", '"').replaceAll("&amp;", "&");
}

const inTerminal = (source: string) =>
  Bun.stripANSI(
    drawMarkdown(source)
      .flatMap((part) => part(2000))
      .join("\n"),
  );

// Each @ becomes a word of its own.
const SPANS =
  `@|@<@>|<@ @>|</@>|<title> @|<script>@|<textarea>@|<style>@</style>|<!-- @ -->|<!-- @|<?@ ?>|<![CDATA[@]]>|@ <b @
|<b>@</b>|<kbd>@ <@</kbd>|<code>@|<table> @|<a @>|<svg><@/>|**@**|*@|~@~|~~@~~|\`@\`|$@ and $@|$@$|[@](https://a.b)|![@](a.png)
|[@]|[^@]|[[@]]|&@;|\\@|<br>@|<img @>`.split(/\n?\|/);
const BLOCKS = [
  ...["%", "% %\n%", "# %", "- %\n  - %", "3. %\n9. %", "> %", "> [!TIP]\n> %", "- [x] %", "    %", "$$\n@\n$$"],
  ...["|%|%|\n|-|-|\n|%|%|%|%|", "```js @\n%\n```", "[@]: @ '@'", "[^@]: %", "---\n@: @\n---", "<div>\n@ <@>\n</div>"],
  "<details><summary>@</summary>\n\n%\n\n</details>",
];

test.each([
  ["page", inPage],
  ["terminal", inTerminal],
  ["plain words of a push", plainWords],
])("every word of the source is in the %s", (_, shown) => {
  let seed = 14;
  const pick = (from: string[]) => {
    seed = (seed * 48271) % 2147483647;
    return from[seed % from.length];
  };
  for (let run = 0; run < 400; run++) {
    const words: string[] = [];
    const source = Array.from({ length: 4 }, () => pick(BLOCKS))
      .join("\n\n")
      .replaceAll("%", () => `${pick(SPANS)} ${pick(SPANS)}`)
      .replaceAll("@", () => words[words.push(`w${words.length}x`) - 1]);
    const text = shown(source);
    expect({ source, lost: words.filter((word) => !text.includes(word)) }).toEqual({ source, lost: [] });
  }
});

test.each([
  "Return Promise<User>, then run deploy <env>. Set the <title>, drop <table> and Pair<b>.",
  "Retry 3~5 times, waiting 10~20 s, for 2*3*4.",
  "It costs $5 and $6, in $HOME/$USER, and matches [^a-z].",
  "7. Seven",
  "Call __init__.py or __main__().",
  "[unused]: https://example.org",
])("%s shows as it is written", (line) => {
  for (const shown of [inPage, inTerminal]) expect(shown(`1. First\n\n${line}`)).toContain(line);
  expect(html(line)).not.toContain("data-maths");
});

test.each([
  ...["src/**/*.ts and lib/**/*.js", "*.ts and *.js", "**/*.ts or **/*.js", "src/* and lib/*", "src/**, lib/**, x"],
  ...["test_*.py, spec_*.py", "*_test.go and test_*.py", "a/**/b and c/**/d", "foo.* and bar.*", "foo.*, bar.*, x"],
  ...["*args and **kwargs", "*args和**kwargs", "char *a, *b", "(void*)a, (char*)b", "*p = a*b", "x**2 + y**2"],
  ...["SELECT * FROM a, COUNT(*) and COUNT(*)", "/* comment */ and /*another*/", "*/5 * * * * and */*", "*.*"],
  ...["**/node_modules/**", "*.test.*", "*.env* is", "(*.ts) and (*.js)", '["**/a", "**/b"]', '"*" or "*"', "^.*a.*$"],
  ...["*-dev and lib-*", "a-*-b and c-*-d", "*.ts和*.js", "src/*.{a,b} and lib/*.{c,d}", "a[*].b and c[*].d"],
  ...["__tests__/a.ts", "src/__generated__ and a.__dict__", "__pycache__"],
])("the stars and underscores of %s stay", (line) => {
  for (const shown of [inPage, inTerminal]) expect(shown(line).trim()).toBe(line);
  expect(html(`*Do* use ${line} **now**`)).toMatch(/^<p><em>Do<\/em> use [^<]+ <strong>now<\/strong><\/p>/);
});

test.each([
  [
    "*word* **bold** ***both*** __a__ _b_",
    "<em>word</em> <strong>bold</strong> <em><strong>both</strong></em> <strong>a</strong> <em>b</em>",
  ],
  ["**a**/**b** *c*/*d*", "<strong>a</strong>/<strong>b</strong> <em>c</em>/<em>d</em>"],
  ["*a **b** c.* **d *e***", "<em>a <strong>b</strong> c.</em> <strong>d <em>e</em></strong>"],
  ["*n*th un**tru**e", "<em>n</em>th un<strong>tru</strong>e"],
  ["***.ts** or **src/***", "*<strong>.ts</strong> or <strong>src/</strong>*"],
  ["API**「粗」**API，**注意：**Bun", "API<strong>「粗」</strong>API，<strong>注意：</strong>Bun"],
  ["CPU**50%**以上 __a__/__b__", "CPU<strong>50%</strong>以上 <strong>a</strong>/<strong>b</strong>"],
  ["这是*重点*，**「粗」**字", "这是<em>重点</em>，<strong>「粗」</strong>字"],
  ...[
    ...["src/a.ts", "Note:", ".gitignore", "/etc/hosts", "src/", "src/**/*.ts", "src/*.ts and lib/*.js", "use *args"],
    ...["skip dist/** for now", "skip **/dist now", "COUNT(*)", "/etc/hosts is read."],
  ].map((text) => [`**${text}**`, `<strong>${text}</strong>`]),
])("%s is emphasis", (source, drawn) => expect(html(source)).toBe(`<p>${drawn}</p>\n`));

test.each([
  "wrap it in a <div> and close with </div>",
  'wrap it in a <div class="a"> and close with </div>.',
  'Add a <div class="a"> there.',
  "Write <h1>Title</h1> or <table><tr><td>a</td></tr></table> there.",
  "<div> opens it and </div> closes it.",
  "<p> and </p>",
  "<table> … </table>",
  "use <b> and </b>",
  "use <b><i> and </i></b> there",
  "Put <i> before the word and </i> after it.",
  'Type "<b>" first and "</b>" last.',
  "Both <span>this</span> and <a> … </a> draw nothing.",
  "The <code>/</code> tags, an empty <b></b> and <em>...</em>.",
  "Open with <b>.\n\nClose with </b>.",
  "- Open with <details>\n- Close with </details>",
  "- <div> opens\n- </div> closes",
  "| use <ul> and </ul> |\n|-|",
])("the tags that %j talks about stay", (source) => {
  const text = inPage(source);
  for (const line of source.split("\n")) expect(text).toContain(line.replace(/^[-| ]+|[ |]+$/g, ""));
});

test.each([
  "Press <kbd>Ctrl</kbd>+<kbd>/</kbd> or <kbd> Esc </kbd> for H<sub>2</sub>O in <b>bold</b>, <i>and</i> more.",
  '<p align=center>\n<a href="a"><img src="a"></a> <span>a</span>',
  "<details>\n<summary> A title </summary>\n\nText</details>",
  "- Fixed <details><summary>How</summary>Like so</details>",
  "| a <ul><li>b</li><li>c <p>d</p></li></ul> | <b> A title </b> | <code>...</code> |\n|-|-|-|",
  "<table>\n<tr><td> ... </td><td>\n\nText\n\n</td><td></td></tr>\n</table>",
  '# <a name="a"></a> Title <sub>![](a.svg)</sub>',
])("the HTML of %j is drawn", (source) => expect(html(source)).not.toContain("data-literal"));

test("a tag that is named inside its own element does not end it", () => {
  const source = "<details>\n\nEnd with </details> here.\n\nStart with <details> here.\n\n</details>";
  expect(html(source)).toMatch(/^<details>.*&lt;\/details>.*&lt;details>.*<\/details>$/s);
});

test.each(["*a ", "a/**/", "*a* ", "**/a *b ", "a <b> ", "<div> a </div> "])(
  "a long line of %j is drawn soon",
  (unit) => {
    const started = performance.now();
    html(`${unit.repeat(20_000)}a*`);
    expect(performance.now() - started).toBeLessThan(10_000);
  },
);

test("a definition that only a comment or code names is shown", () => {
  const source = "<!-- [a] -->\n\n~~~\n[a]\n~~~\n\n`[a]`\n\n[a]: far";
  for (const shown of [inPage, inTerminal]) expect(shown(source)).toContain("[a]: far");
});

test.each([
  ["**注意：**先备份", "<strong>注意：</strong>先备份"],
  ["<details open>\n\n<kbd>a</kbd><br>\n\n</details>", "<details open><p><kbd>a</kbd><br></p>\n</details>"],
  ["> [!WARNING]\n> Hot", '<blockquote data-alert="warning"><p><b>WARNING</b>Hot'],
  ["A[^n]\n\n[^n]: B", '<sup><a id="fnref-n" href="#fn-n">'],
  ["So $a_1 * b_1$.", 'data-maths="a_1 * b_1"'],
])("%j is drawn", (source, drawn) => expect(html(source)).toContain(drawn));
