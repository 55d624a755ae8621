import { expect } from "bun:test";
import { Chromium, hasChromium } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { testIf } from "../support/needs.ts";
import { hasTmux, startTmux } from "../support/tmux.ts";
import { until } from "../support/wait.ts";

const test = testIf(hasChromium && hasTmux, "chromium and tmux");
const browser = Chromium.forFile();

/** A paired page whose request for xterm.js gets no answer until `release` is called. */
async function withXtermHeld(home: Home, options = {}) {
  const tmux = await startTmux(home, { command: "stty raw -echo; printf 'ready '; exec cat -ut" });
  await home.serve();
  const page = await browser.page(home, options);
  const released = Promise.withResolvers<void>();
  let asked = false;
  await page.route(/chunk-\w+\.js$/, async (route) => {
    const response = await route.fetch();
    if ((await response.text()).includes("xterm-helper-textarea")) {
      asked = true;
      await released.promise;
    }
    await route.fulfill({ response });
  });
  await page.goto((await home.ovvi(["window", "--print", "--json"])).json.url);
  return { tmux, page, release: released.resolve, wasAsked: () => asked };
}

test("what is typed and pasted while xterm.js loads arrives once and in order, and no shortcut goes with it", async () => {
  await using home = new Home();
  const { tmux, page, release } = await withXtermHeld(home, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.locator(".terminal-card").click();
  await until(async () => (await tmux.run("list-clients")) !== "", "the stream, which does not wait for xterm.js");
  await page.evaluate(() => navigator.clipboard.writeText("pasted"));
  for (const key of ["H", "i", "Backspace", "ControlOrMeta+v", "Meta+j", "Control+Shift+U", "F2", "Control+a", "!"])
    await page.keyboard.press(key);
  release();
  await tmux.shows("!");
  await page.keyboard.type("end");
  await page.locator(".xterm-rows").getByText("end").waitFor();
  expect((await tmux.screen()).trim()).toBe("ready Hi^?pasted^A!end");
});

test("the terminal that had the keys has them again after a reload, and an Enter alone does not reach it", async () => {
  await using home = new Home();
  const { tmux, page, release } = await withXtermHeld(home);
  release();
  await page.locator(".xterm-screen").click();
  await page.reload();
  await page.locator(".pane:focus .xterm-rows").getByText("ready").waitFor();
  await page.keyboard.press("Enter");
  await page.keyboard.type("again");
  await tmux.shows("again");
  expect((await tmux.screen()).trim()).toBe("ready again");
});

test("a phone fetches xterm.js for a terminal, and not for Home", async () => {
  await using home = new Home();
  const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
  const { page, release, wasAsked } = await withXtermHeld(home, phone);
  release();
  await page.getByRole("region", { name: "Home" }).waitFor();
  await page.waitForLoadState("networkidle");
  expect(wasAsked()).toBe(false);
  await page.getByRole("button", { name: "Projects", exact: true }).tap();
  await page.locator(".sidebar").getByText("first").tap();
  await page.locator(".xterm-rows").getByText("ready").waitFor();
  expect(wasAsked()).toBe(true);
});
