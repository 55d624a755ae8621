import "../../test/support/release.ts";
import type { Page } from "playwright-core";
import { anchorAt, splitLines } from "../../src/comments/anchor.ts";
import { scopeOf } from "../../src/comments/scope.ts";
import { Chromium, hasChromium } from "../../test/support/browser.ts";
import { Home, OVVI } from "../../test/support/home.ts";
import { PairedWindow } from "../../test/support/paired-window.ts";
import { code, Repository } from "../../test/support/repository.ts";
import { watching } from "./paint.ts";
import { type Report, round } from "./report.ts";
import { race, summarise } from "./timing.ts";

const [FILES, FILE_LINES, COMMENTS] = [10, 400, 500];

export async function review(report: Report): Promise<void> {
  if (!hasChromium) return report.tell("reviews", "measured only where there is a Chromium");
  await using browser = new Chromium();
  await using home = new Home();
  const repo = new Repository(home);
  const files = (text: string): Record<string, string> =>
    Object.fromEntries(Array.from({ length: FILES }, (_, n) => [`${n}.ts`, text]));
  const old = code(FILE_LINES, "old");
  const text = old.replace(/"old"(.*\n.*\n.*\n.*\n)/g, '"new"$1');
  repo.commit(files(old));
  repo.write(files(text));
  await home.serve();
  const page = await browser.window(home);

  async function approve(): Promise<number> {
    const asked = home.spawn([OVVI, "review", "git", repo.root]);
    const ended = asked.done.then(({ code }) => ({ code, time: Date.now() }));
    const button = page.getByRole("button", { name: "Approve", exact: true });
    // It is disabled for a moment after a review has come to the card.
    await button.click({ trial: true });
    const clicked = `new Promise((resolve) => addEventListener("click", () => resolve(Date.now()), true))`;
    const { seen } = await watching<number>(page, clicked, () => button.press("Enter"));
    const { code, time } = await ended;
    if (code !== 0) throw new Error(`ovvi review exited with ${code}`);
    return time - seen;
  }

  await home.ovvi(["open", "git", repo.root]);
  await page.locator(".hunks ins .tok-string").first().waitFor();
  await scrolling(page);
  const bare = summarise(await scrolling(page));

  const { api } = await PairedWindow.open(home, { active: false });
  const [scope, lines] = [scopeOf("local", "git", repo.root, { branch: "main" }), splitLines(text)];
  for (let n = 0; n < COMMENTS; n++) {
    const line = 1 + Math.floor(n / FILES) * 8;
    const [path, anchor] = [`${repo.root}${n % FILES}.ts`, anchorAt(lines, line, line)];
    await api.review.put({ scope, comment: { id: String(n), path, side: "new", anchor, text: `Comment ${n}` } });
  }
  await page.locator(".review-bar", { hasText: `${COMMENTS} comments` }).waitFor();
  const frames = await scrolling(page);
  report.ratio(`a frame of scrolling past ${COMMENTS} comments, against none, p95`, summarise(frames).p95, bare.p95, 2);
  report.atMost("the longest of those frames", Math.max(...frames), 200, " ms");

  report.tell(`from Approve to the agent's output, with those ${COMMENTS} comments`, `${round(await approve())} ms`);
  const { median, p95 } = (await race({ approve }, 7)).approve;
  report.atMost("from Approve to the agent's output, median", median, 100, " ms", `p95 ${p95} ms`);
}

/** How long each frame takes, with a jump to another file now and then. */
function scrolling(page: Page): Promise<number[]> {
  return page.evaluate(`(async () => {
    const diffs = document.querySelector(".diffs");
    diffs.scrollTop = 0;
    const frames = [];
    for (let n = 1; n <= 120; n++) {
      const start = performance.now();
      diffs.scrollTop += n % 30 === 0 ? diffs.scrollHeight / 7 : 100;
      await new Promise(requestAnimationFrame);
      frames.push(performance.now() - start);
    }
    return frames;
  })()`);
}
