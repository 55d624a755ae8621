import { Chromium, hasChromium } from "../../test/support/browser.ts";
import { startDevLoop } from "../../test/support/dev-loop.ts";
import { Home } from "../../test/support/home.ts";
import { drawn } from "./paint.ts";
import { type Report, round } from "./report.ts";
import { summarise } from "./timing.ts";

const ROUNDS = 9;
const REST_MS = 2000;

export async function dev(report: Report): Promise<void> {
  if (!hasChromium) return report.tell("skipped", "it needs Chromium");
  await using browser = new Chromium();
  await using home = new Home();
  const { url, append } = await startDevLoop(home);
  const page = await browser.page(home);
  await page.goto(url);
  const edits = {
    sheet: (n: number) => append("web/styles/index.css", `body { --sheet: ${n} }`),
    component: (n: number) => append("web/shell/app.tsx", `document.body.style.setProperty("--component", "${n}");`),
  };
  for (const [name, edit] of Object.entries(edits)) {
    const samples = [];
    for (let n = 1; n <= ROUNDS; n++) {
      await Bun.sleep(REST_MS);
      const start = Date.now();
      edit(n);
      if (name === "component") await page.waitForEvent("domcontentloaded");
      const shows = `document.querySelector(".app") && getComputedStyle(document.body).getPropertyValue("--${name}") == ${n}`;
      samples.push((await page.evaluate<number>(drawn(shows))) - start);
    }
    const { median, p95 } = summarise(samples);
    report.atMost(`from saving a ${name} to its frame, median`, median, 1000, " ms", `slowest ${round(p95)} ms`);
  }
}
