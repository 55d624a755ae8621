import { renameSync } from "node:fs";
import type { Page } from "playwright-core";
import { Chromium, hasChromium } from "../../test/support/browser.ts";
import { Home } from "../../test/support/home.ts";
import { drawn, watching } from "./paint.ts";
import { type Report, round } from "./report.ts";
import { summarise } from "./timing.ts";

const [OPENINGS, SAVES] = [7, 15];

function markdown(bytes: number, title: string): string {
  let text = `# ${title}\n\n`;
  for (let n = 0; text.length < bytes; n++) {
    text += `## Part ${n}

${`Step ${n} has **strong** words, \`code\` and [a link](https://example.org/${n}), among plainer ones. `.repeat(5)}

- [x] One thing
- [ ] Another, with *more* to it

| Name | Time |
|---|--:|
| build ${n} | 3 s |

\`\`\`ts
export const part${n} = compute("value", ${n});
\`\`\`

`;
  }
  return `${text}# The end\n`;
}

interface Painting {
  /** From the start of the action until `title` is painted, and until the end is. */
  first: number;
  whole: number;
  longestFrame: number;
}

async function paint(page: Page, title: string, action: () => unknown): Promise<Painting> {
  const heading = (end: string, text: string): string =>
    `document.querySelector("article > :${end}-child > h1")?.textContent === ${JSON.stringify(text)}`;
  const begun = heading("first", title);
  const watch = `(async () => {
    let [longestFrame, over] = [0, false];
    const marks = [${drawn(begun)}, ${drawn(`${begun} && ${heading("last", "The end")}`)}];
    const times = Promise.all(marks).finally(() => (over = true));
    for (let start = Date.now(); !over; start = Date.now()) {
      await new Promise(requestAnimationFrame);
      if (!over) longestFrame = Math.max(longestFrame, Date.now() - start);
    }
    const [first, whole] = await times;
    return { first, whole, longestFrame };
  })()`;
  const { start, seen } = await watching<Painting>(page, watch, action);
  return { ...seen, first: seen.first - start, whole: seen.whole - start };
}

/** The medians of opening a file in a page that has no viewer loaded yet, and of saving it. */
async function measure(home: Home, page: Page, bytes: number): Promise<Painting & { save: number }> {
  const [openings, saves]: [Painting[], number[]] = [[], []];
  const path = home.write("plan.md", markdown(bytes, "Plan"));
  for (let n = 1; n <= OPENINGS; n++) {
    await page.reload();
    await page.locator(".app").waitFor();
    openings.push(await paint(page, "Plan", () => home.ovvi(["open", path])));
    for (let save = 0; n === OPENINGS && save < SAVES; save++) {
      const draft = home.write("plan.new", markdown(bytes, `Save ${save}`));
      saves.push((await paint(page, `Save ${save}`, () => renameSync(draft, path))).first);
    }
    await page.getByRole("button", { name: "Close" }).press("Enter");
    await page.locator(".explorer").waitFor({ state: "detached" });
  }
  const median = (key: keyof Painting): number => summarise(openings.map((opening) => opening[key])).median;
  const save = summarise(saves).median;
  return { first: median("first"), whole: median("whole"), longestFrame: median("longestFrame"), save };
}

export async function explorer(report: Report): Promise<void> {
  if (!hasChromium) return report.tell("the explorer", "measured only where there is a Chromium");
  await using browser = new Chromium();
  await using home = new Home();
  await home.serve();
  const page = await browser.window(home);
  const [small, large] = [await measure(home, page, 100_000), await measure(home, page, 1_000_000)];
  report.atMost("from ovvi open to painted, 100 KB of Markdown, median", small.first, 300, " ms");
  report.ratio("1 MB, median", large.first, small.first, 12);
  report.tell("until its end is drawn too", `${round(small.whole)} ms at 100 KB, ${round(large.whole)} ms at 1 MB`);
  report.atMost("longest frame while 1 MB is drawn, median", large.longestFrame, 200, " ms");
  report.atMost("from a save to painted, 100 KB, median", small.save, 300, " ms");
  report.atMost("from a save to painted, 1 MB, median", large.save, 300, " ms");
}
