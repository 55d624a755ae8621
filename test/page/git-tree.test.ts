import { expect } from "bun:test";
import type { BrowserContextOptions } from "playwright-core";
import { Chromium, hasChromium } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { testIf } from "../support/needs.ts";
import { code, Repository } from "../support/repository.ts";
import { until } from "../support/wait.ts";

const test = testIf(hasChromium && Boolean(Bun.which("git")), "chromium, git");
const browser = Chromium.forFile();
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

async function open(home: Home, options?: BrowserContextOptions) {
  const repo = new Repository(home);
  repo.commit({ kept: "" });
  const parts = Array.from({ length: 300 }, (_, n) => [`src/parts/${100 + n}.ts`, code(3)]);
  repo.write({ "docs/guide/Start.md": "Start\n", ...Object.fromEntries(parts), "test/start.ts": code(60) });
  await home.serve();
  await home.ovvi(["open", "git", "repo"]);
  const page = await browser.window(home, options);
  // A phone starts at Home.
  await page.evaluate('location.hash = "machine=local&session=desk"');
  await page.locator(".summary", { hasText: "302 files" }).waitFor();
  const list = page.getByRole("navigation", { name: "Changed files" });
  const row = (path: string, state = "") => list.locator(`.row[title="${path}"]${state}`);
  async function inView(path: string) {
    const [inner, outer] = await Promise.all([row(path).boundingBox(), list.boundingBox()]);
    return inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height;
  }
  return { repo, page, list, row, inView, filter: list.getByLabel("Filter files") };
}

test("the filter narrows the tree and not the diffs, Enter goes to the first match, and Escape clears", async () => {
  await using home = new Home();
  const { page, list, row, inView, filter } = await open(home);
  expect(await list.locator(".row").count()).toBeLessThan(60);
  await row("docs/guide/").click();
  await filter.pressSequentially("START");
  await list.getByText("2 of 302 files").waitFor();
  expect(await list.locator(".name").allInnerTexts()).toEqual(["docs/guide", "Start.md", "test", "start.ts"]);
  expect(await page.locator(".diffs > section").count()).toBe(302);

  await filter.pressSequentially(" test/");
  await filter.press("Enter");
  await row("test/start.ts", "[aria-current]").waitFor();
  await filter.press("Escape");
  await row("src/parts/399.ts").waitFor();
  expect(await inView("test/start.ts")).toBe(true);
  await page.locator(".diffs").evaluate((diffs) => diffs.scrollTo(0, 0));
  await row("docs/guide/", "[aria-current][aria-expanded=false]").waitFor();
  await until(() => inView("docs/guide/"), "the folder of the current file");
});

test("the keys move through the tree and fold it, and a save keeps the folds and the focus", async () => {
  await using home = new Home();
  const { repo, page, row, inView, filter } = await open(home);
  async function press(key: string, path: string, state = "") {
    await page.keyboard.press(key);
    await row(path, `:focus${state}`).waitFor();
  }
  await filter.focus();
  await press("Tab", "docs/guide/Start.md");
  await press("End", "test/start.ts");
  expect(await inView("test/start.ts")).toBe(true);
  await press("ArrowLeft", "test/");
  await press("ArrowUp", "src/parts/399.ts");
  await press("Enter", "src/parts/399.ts", "[aria-current]");
  await press("ArrowLeft", "src/parts/");
  await press("ArrowLeft", "src/parts/", "[aria-expanded=false][aria-current]");
  repo.write({ "a.ts": code(1) });
  await row("a.ts").waitFor();
  await press("ArrowRight", "src/parts/", "[aria-expanded=true]");
  await press("ArrowRight", "src/parts/100.ts");
  for (const [top, path] of [
    [3000, "210"],
    [5000, "280"],
    [200, "110"],
  ]) {
    await page.locator(".file-tree").evaluate((tree, top) => tree.scrollTo(0, Number(top)), top);
    await row(`src/parts/${path}.ts`).waitFor();
  }
  await press("ArrowDown", "src/parts/101.ts");
  await press("Home", "a.ts");
  await page.keyboard.press("ArrowUp");
  await filter.and(page.locator(":focus")).waitFor();
});

test("on a phone, the drawer has rows for a finger and opens at the current file", async () => {
  await using home = new Home();
  const { page, list, row, inView, filter } = await open(home, PHONE);
  await page.getByLabel("List the files").tap();
  await row("docs/guide/").tap();
  expect((await row("docs/guide/", "[aria-expanded=false]").boundingBox()).height).toBe(44);
  await filter.fill("250");
  await row("src/parts/250.ts").tap();
  await list.waitFor({ state: "hidden" });
  await page.getByLabel("List the files").tap();
  await list.getByLabel("Clear the filter").tap();
  await row("src/parts/251.ts").tap();
  await page.locator(".pane:focus").waitFor();
  await page.locator(".diffs").evaluate((diffs) => diffs.scrollTo(0, diffs.scrollHeight));
  await page.locator('.row[title="test/start.ts"][aria-current]').waitFor({ state: "attached" });
  await page.getByLabel("List the files").tap();
  await until(() => inView("test/start.ts"), "the current file");
});
