import { expect } from "bun:test";
import { Chromium, hasChromium } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { testIf } from "../support/needs.ts";
import { code, Repository } from "../support/repository.ts";

const test = testIf(hasChromium && Boolean(Bun.which("git")), "chromium, git");
const browser = Chromium.forFile();

test("a long file is drawn wherever a scroll, Find or a reload leads, and only there", async () => {
  await using home = new Home();
  const repo = new Repository(home);
  repo.commit({ kept: "" });
  repo.write({ "long.ts": code(20_000) });
  await home.serve();
  await home.ovvi(["open", "git", "repo"]);
  const page = await browser.window(home);
  const line = (number: number) => page.locator(`.line[data-new="${number}"]`);
  await line(1).waitFor();
  await page.locator(".diffs").evaluate((diffs) => diffs.scrollTo(0, 10_000 * 20));
  // The first line is in view, and the others are drawn later because they are only near it.
  for (const number of [10_010, 9970, 10_060]) await line(number).waitFor();
  expect(await page.locator(".line").count()).toBeLessThan(200);
  expect(await page.locator(".hunks > .undrawn").count()).toBeLessThan(200);

  await page.getByLabel("Find (/)").click();
  await page.getByLabel("Find in the diff").fill("item17499 ");
  await line(17_480).waitFor();
  await page.reload();
  await line(17_500).waitFor();
});
