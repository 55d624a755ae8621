import { expect } from "bun:test";
import { Chromium, hasChromium } from "../support/browser.ts";
import { Home, OVVI } from "../support/home.ts";
import { testIf } from "../support/needs.ts";
import { Repository } from "../support/repository.ts";

const test = testIf(hasChromium && Boolean(Bun.which("git")), "chromium, git");
const browser = Chromium.forFile();
const PHONE = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };
const LONG_LINE = `export const words = [${'"word", '.repeat(40)}];\n`;

test("on a phone a review's bars take under a fifth of the screen, and unfold to all that they hold", async () => {
  await using home = new Home();
  const repo = new Repository(home);
  repo.commit({ "a.ts": "one\n" });
  repo.write({ "a.ts": `two\n${LONG_LINE.repeat(9)}` });
  await home.serve();
  const asked = home.ovvi(["review", "git", "repo", "--json"]);
  const page = await browser.window(home, PHONE);
  const button = (name: string | RegExp) => page.getByRole("button", { name, exact: true });
  const heightOf = async (selector: string) => (await page.locator(selector).boundingBox()).height;
  async function expectLowBars() {
    const diffs = await heightOf(".diffs");
    expect((await heightOf(".pane > .sheet")) - diffs).toBeLessThan(664 / 5);
    expect((await heightOf(".git")) + (await heightOf(".review-bar")) - diffs).toBeLessThanOrEqual(88);
  }
  await button("Review").tap();
  await page.locator('[data-new="1"] .number').last().waitFor();
  await expectLowBars();
  expect((await button("Approve").boundingBox()).height).toBeGreaterThanOrEqual(44);

  await page.locator('[data-new="1"] .number').last().tap();
  await page.getByRole("textbox", { name: "Comment", exact: true }).fill("Why two?");
  await button("Save").tap();
  await button(/^1 comment for /).waitFor();
  await expectLowBars();
  await button(/^1 comment for /).tap();
  await page.getByRole("list", { name: "Comments to send" }).getByText("Why two?").waitFor();
  await page.getByLabel("A note for the agent").fill("Nearly.");
  await button(/^1 comment and a note for /).tap();
  await expectLowBars();

  await button("Options").tap();
  for (const name of ["Find (/)", "Side by side", "Hide whitespace"])
    await page.getByLabel(name).or(button(name)).waitFor();
  await button("Request changes").tap();
  expect((await asked).json).toMatchObject({ note: "Nearly.", comments: [{ text: "Why two?" }] });
});

test("on a phone the file editor and the sheet of ovvi edit wrap long lines of code", async () => {
  await using home = new Home();
  await home.serve();
  await home.ovvi(["open", home.write("a.ts", LONG_LINE)]);
  const page = await browser.window(home, PHONE);
  async function expectWrapped(path: string) {
    const line = page.getByRole("textbox", { name: path }).locator(".cm-line", { hasText: "word" });
    const { x, width, height } = await line.boundingBox();
    expect(x + width).toBeLessThanOrEqual(390);
    expect(height).toBeGreaterThan(100);
  }
  await page.evaluate('location.hash = "machine=local&session=desk"');
  await expectWrapped("a.ts");
  await page.evaluate('location.hash = ""');
  home.spawn([OVVI, "edit", home.write("b.ts", LONG_LINE)]);
  await page.getByRole("button", { name: "Edit", exact: true }).tap();
  await expectWrapped("b.ts");
});
